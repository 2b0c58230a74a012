#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/range.hpp"

namespace cleave::typed {

enum class Scalar { Bool, Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong, Half, Float, Double };

enum class AddressSpace { Private, Global, Constant, Local };

/// An index into a module's types.
using TypeId = std::size_t;

struct Field {
    static constexpr int member_count = 4;
    std::string name;
    TypeId type = 0;
    std::string type_name;   ///< in the engine's terms, such as "Data4"
    std::size_t offset = 0;  ///< in bytes
};

/// A type of OpenCL C, without its typedefs and qualifiers.
struct Type {
    enum class Kind {
        Void,
        Number,  ///< a scalar or a vector
        Pointer,
        Array,
        Struct,
        Union,
        Other,  ///< an image, a sampler, or anything else that has only a name here
    };

    static constexpr int member_count = 10;
    Kind kind = Kind::Void;
    Scalar scalar = Scalar::Int;
    std::size_t count = 1;                       ///< a number's components, or an array's elements
    TypeId element = 0;                          ///< of a pointer or an array
    AddressSpace space = AddressSpace::Private;  ///< where a pointer points
    std::string name;                            ///< of a struct, a union or another type
    std::vector<Field> fields;
    bool is_built_in = false;     ///< the engine declares this struct, as it does `Image`
    bool has_own_layout = false;  ///< an attribute or a pragma packs or aligns this struct's fields
    std::size_t bytes = 0;        ///< 0 if the type has no size

    bool is_number() const { return kind == Kind::Number; }
    bool is_scalar() const { return is_number() && count == 1; }
    bool is_vector() const { return is_number() && count > 1; }
    bool is_pointer() const { return kind == Kind::Pointer; }
    bool is_array() const { return kind == Kind::Array; }
    bool is_record() const { return kind == Kind::Struct || kind == Kind::Union; }
};

/// Returns the type's name in OpenCL C, such as "float" or "uchar4".
std::string name_of(Scalar scalar, std::size_t count = 1);
std::string_view name_of(AddressSpace space);
std::size_t bytes_of(Scalar scalar);
bool is_floating(Scalar scalar);
bool is_unsigned(Scalar scalar);
/// Returns the signed integer type of the same size, which is what comparing two vectors gives.
Scalar signed_of(Scalar scalar);
Scalar unsigned_of(Scalar scalar);
/// Returns the least and the greatest value. They are infinite for a floating-point type.
Range limits_of(Scalar scalar);

}  // namespace cleave::typed
