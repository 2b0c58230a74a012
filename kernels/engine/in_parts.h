// This header lets any kernel be launched a few work-groups at a time, with a global offset, while
// get_global_size() and the related functions still describe the whole launch. The preflight check does that to
// tell slow code from an endless loop. It defines CLEAVE_ITEMS_X and CLEAVE_ITEMS_Y as the size of the whole
// launch.

size_t cleave_global_size(uint axis) { return axis == 0 ? CLEAVE_ITEMS_X : axis == 1 ? CLEAVE_ITEMS_Y : 1; }
size_t cleave_num_groups(uint axis) { return cleave_global_size(axis) / get_local_size(axis); }
size_t cleave_group_id(uint axis) { return get_global_id(axis) / get_local_size(axis); }

#undef get_global_size
#undef get_num_groups
#undef get_group_id
#undef get_global_offset
#define get_global_size cleave_global_size
#define get_num_groups cleave_num_groups
#define get_group_id cleave_group_id
#define get_global_offset(axis) ((size_t)0)
