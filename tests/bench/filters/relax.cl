//@ format = 1
//@ about = "Four Jacobi steps towards a smooth picture that stays near the input"
float step_of(Image last, Image in, int x, int y) {
    const float around = value_at(last, x - 1, y) + value_at(last, x + 1, y) + value_at(last, x, y - 1) + value_at(last, x, y + 1);
    return 0.2f * (around + value_at(in, x, y));
}

stage float first(Image in, int x, int y) { return step_of(in, in, x, y); }
stage float second(Image first, Image in, int x, int y) { return step_of(first, in, x, y); }
stage float third(Image second, Image in, int x, int y) { return step_of(second, in, x, y); }
stage float relax(Image third, Image in, int x, int y) { return step_of(third, in, x, y); }
