stage float groups(int x) { return 10 * get_local_size(0) + get_local_size(1); }
