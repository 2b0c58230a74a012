//@ format = 1
//@ about = "Lays pictures side by side, so that one result holds them all"
//@ across.size = ["6 * input_width", "input_height"]
//@ down.size = ["input_width", "4 * input_height"]

stage float4 across(Image a, Image b, Image c, Image d, Image e, Image f, int x, int y) {
    const int place = x / a.width, u = x % a.width;
    if (place == 0) return colour_at(a, u, y);
    if (place == 1) return colour_at(b, u, y);
    if (place == 2) return colour_at(c, u, y);
    if (place == 3) return colour_at(d, u, y);
    if (place == 4) return colour_at(e, u, y);
    return colour_at(f, u, y);
}

stage float4 down(Image a, Image b, Image c, Image d, int x, int y) {
    const int place = y / a.height, v = y % a.height;
    if (place == 0) return colour_at(a, x, v);
    if (place == 1) return colour_at(b, x, v);
    if (place == 2) return colour_at(c, x, v);
    return colour_at(d, x, v);
}
