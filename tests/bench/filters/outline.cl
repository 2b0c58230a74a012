//@ format = 1
//@ about = "Darkens edges, and elsewhere smooths along the direction of least change"
stage float outline(Image in, int x, int y) {
    const float here = value_at(in, x, y);
    const float left = value_at(in, x - 1, y), right = value_at(in, x + 1, y);
    const float above = value_at(in, x, y - 1), below = value_at(in, x, y + 1);
    const float across = fabs(right - left), down = fabs(below - above);
    if (across + down > 0.2f) return 0.25f * here;
    if (across < down) return 0.5f * here + 0.25f * (left + right);
    return 0.5f * here + 0.25f * (above + below);
}
