//@ format = 1
//@ about = "A morphological opening with a 3x3 square, in four passes"
stage float least_across(Image in, int x, int y) {
    return min(min(value_at(in, x - 1, y), value_at(in, x, y)), value_at(in, x + 1, y));
}

stage float least(Image least_across, int x, int y) {
    return min(min(at(least_across, x, y - 1), at(least_across, x, y)), at(least_across, x, y + 1));
}

stage float most_across(Image least, int x, int y) {
    return max(max(at(least, x - 1, y), at(least, x, y)), at(least, x + 1, y));
}

stage float opening(Image most_across, int x, int y) {
    return max(max(at(most_across, x, y - 1), at(most_across, x, y)), at(most_across, x, y + 1));
}
