#include "model/built_ins/built_ins.hpp"

namespace cleave::model {

BuiltIn find_built_in(const BuiltInCall& call) {
    for (const auto family :
         {work_item_function, synchronising_function, group_copy_function, atomic_function,
          selecting_function, converting_function, vector_access_function, image_function, geometric_function,
          integer_function, real_function})
        if (BuiltIn found = family(call)) return found;
    return {};
}

}  // namespace cleave::model
