//@ format = 1
//@ about = "Wrong on purpose: it depends on which work-item runs it, and so on how the chain is cut"

stage float work_item(int x, int y) {
    return get_global_id(1);
}
