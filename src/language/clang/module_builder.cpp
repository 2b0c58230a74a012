#include "language/clang/module_builder.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>

#include "language/clang/expression_lowering.hpp"
#include "language/includes.hpp"

namespace cleave {
namespace {

std::optional<typed::Scalar> scalar_of(const clang::Type& type, const clang::ASTContext& context) {
    using enum typed::Scalar;
    if (type.isBooleanType()) return Bool;
    if (!type.isIntegerType() && !type.isRealFloatingType()) return std::nullopt;
    const std::uint64_t bytes = context.getTypeSize(&type) / 8;
    for (const typed::Scalar scalar :
         {Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong, Half, Float, Double})
        if (bytes_of(scalar) == bytes && is_floating(scalar) == type.isRealFloatingType() &&
            is_unsigned(scalar) == type.isUnsignedIntegerOrEnumerationType())
            return scalar;
    return std::nullopt;
}

typed::AddressSpace space_of(clang::QualType type) {
    switch (type.getAddressSpace()) {
        case clang::LangAS::opencl_global: return typed::AddressSpace::Global;
        case clang::LangAS::opencl_constant: return typed::AddressSpace::Constant;
        case clang::LangAS::opencl_local: return typed::AddressSpace::Local;
        default: return typed::AddressSpace::Private;
    }
}

bool has_own_layout(const clang::RecordDecl& record) {
    return record.hasAttrs() || llvm::any_of(record.fields(), [&](const clang::FieldDecl* field) {
               return field->isInvalidDecl() || field->hasAttrs() ||
                      record.getASTContext().isAlignmentRequired(field->getType());
           });
}

}  // namespace

std::optional<std::size_t> offset_in_source(const clang::SourceManager& sources,
                                            clang::SourceLocation location) {
    if (location.isInvalid() || !location.isFileID() || !sources.isWrittenInMainFile(location))
        return std::nullopt;
    return sources.getFileOffset(location);
}

bool is_from_source(const clang::Decl& declaration) {
    // Clang declares a built-in again where it is called with a pointer into another address space.
    if (const auto* function = declaration.getAsFunction(); function != nullptr &&
                                                            function->getIdentifier() != nullptr &&
                                                            function->getName().starts_with("__builtin"))
        return false;
    const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
    return !declaration.isImplicit() &&
           offset_in_source(sources, sources.getExpansionLoc(declaration.getLocation()));
}

bool is_in_engine_file(const clang::Decl& declaration) {
    const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
    return source_location(sources, sources.getExpansionLoc(declaration.getLocation()))
        .file.starts_with(built_in_prefix);
}

bool is_stage_helper(const clang::Decl& declaration) {
    const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
    return !offset_in_source(sources, sources.getExpansionLoc(declaration.getLocation())) &&
           is_in_engine_file(declaration);
}

bool is_unmarked_constant(const clang::VarDecl& variable) {
    return variable.isFileVarDecl() && variable.hasInit() && !variable.getType()->isSamplerT() &&
           variable.getType().getAddressSpace() == clang::LangAS::opencl_global &&
           variable.getTypeSourceInfo()->getType().getAddressSpace() != clang::LangAS::opencl_global;
}

SourceLocation source_location(const clang::SourceManager& sources, clang::SourceLocation location) {
    const clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(location));
    if (place.isInvalid()) return {};
    return {place.getFilename(), static_cast<int>(place.getLine()), static_cast<int>(place.getColumn())};
}

typed::Span span_of(const clang::Decl& declaration) {
    const clang::ASTContext& context = declaration.getASTContext();
    const clang::SourceManager& sources = context.getSourceManager();
    const clang::CharSourceRange range = sources.getExpansionRange(declaration.getSourceRange());
    const auto begin = offset_in_source(sources, range.getBegin()),
               last = offset_in_source(sources, range.getEnd());
    if (!begin || !last) return {};
    return {*begin, *last + clang::Lexer::MeasureTokenLength(range.getEnd(), sources, context.getLangOpts())};
}

std::string engine_name_of(clang::QualType type, ModuleBuilder& builder) {
    for (const auto* alias = type->getAs<clang::TypedefType>(); alias != nullptr;
         alias = alias->desugar()->getAs<clang::TypedefType>())
        if (const llvm::StringRef name = alias->getDecl()->getName();
            is_in_word_list(name, "Pixel Rgba8 Data4 RangeMin RangeMax") &&
            is_in_engine_file(*alias->getDecl()))
            return name.str();
    if (type->isOCLImage2dROType() || type->isOCLImage2dWOType() || type->isOCLImage2dRWType())
        return "image2d_t";
    const typed::Type& plain = builder.module().types[builder.type(type)];
    if (plain.is_number()) return name_of(plain.scalar, plain.count);
    if (plain.is_built_in || plain.kind == typed::Type::Kind::Other) return plain.name;
    return plain.is_record() ? "struct " + plain.name : type.getUnqualifiedType().getAsString();
}

typed::TypeId ModuleBuilder::type(clang::QualType type) {
    const clang::Type* plain = type.getCanonicalType().getTypePtr();
    const auto [known, is_new] = types_.try_emplace(plain, module_.types.size());
    if (is_new) {
        module_.types.emplace_back();  // a struct may point to itself, so it needs its index first
        typed::Type described = lowered(*plain);
        if (described.kind != typed::Type::Kind::Other && !plain->isIncompleteType() &&
            !plain->containsErrors())
            described.bytes = static_cast<std::size_t>(context_.getTypeSizeInChars(plain).getQuantity());
        module_.types[known->second] = std::move(described);
    }
    return known->second;
}

typed::Type ModuleBuilder::lowered(const clang::Type& given) {
    using Kind = typed::Type::Kind;
    if (given.isVoidType()) return {};
    if (const auto* atomic = given.getAs<clang::AtomicType>()) return lowered(*atomic->getValueType());
    if (const auto scalar = scalar_of(given, context_)) return {Kind::Number, *scalar};
    if (const auto* vector = given.getAs<clang::ExtVectorType>()) {
        const auto scalar = scalar_of(*vector->getElementType(), context_);
        if (scalar && is_in_word_list(std::to_string(vector->getNumElements()), "2 3 4 8 16"))
            return {Kind::Number, *scalar, vector->getNumElements()};
    }
    if (given.isPointerType())
        return {.kind = Kind::Pointer,
                .element = type(given.getPointeeType()),
                .space = space_of(given.getPointeeType())};
    if (const auto* array = llvm::dyn_cast<clang::ConstantArrayType>(&given))
        return {.kind = Kind::Array, .count = array->getZExtSize(), .element = type(array->getElementType())};

    const clang::RecordDecl* record = given.getAsRecordDecl();
    if (record == nullptr) return {.kind = Kind::Other, .name = clang::QualType(&given, 0).getAsString()};
    const clang::TypedefNameDecl* alias = record->getTypedefNameForAnonDecl();
    typed::Type result{.kind = record->isUnion() ? Kind::Union : Kind::Struct,
                       .name = alias != nullptr ? alias->getNameAsString() : record->getNameAsString(),
                       .is_built_in = !is_from_source(*record),
                       .has_own_layout = has_own_layout(*record)};
    for (const clang::FieldDecl* field : record->fields())
        result.fields.push_back({field->getName().empty() ? fmt::format("unnamed_{}", field->getFieldIndex())
                                                          : field->getNameAsString(),
                                 type(field->getType()), engine_name_of(field->getType(), *this),
                                 record->isInvalidDecl() ? 0 : context_.getFieldOffset(field) / 8});
    return result;
}

typed::Position ModuleBuilder::position(clang::SourceLocation location) {
    const SourceLocation place = source_location(context_.getSourceManager(), location);
    const auto file =
        static_cast<std::size_t>(std::ranges::find(module_.files, place.file) - module_.files.begin());
    if (file == module_.files.size()) module_.files.push_back(place.file);
    return {file, place.line, place.column};
}

std::size_t ModuleBuilder::constant(const clang::VarDecl& variable) {
    const auto [known, is_new] =
        constants_.try_emplace(variable.getCanonicalDecl(), module_.constants.size());
    if (!is_new) return known->second;
    module_.constants.push_back({variable.getNameAsString(), type(variable.getType())});
    typed::Function none;
    typed::Expression value = ExpressionLowering(*this, none).lower(*variable.getAnyInitializer());
    module_.constants[known->second].value = std::move(value);
    return known->second;
}

std::size_t ModuleBuilder::function(const clang::FunctionDecl& definition) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(functions_, &definition) - functions_.begin());
    if (index == functions_.size()) functions_.push_back(&definition);
    return index;
}

}  // namespace cleave
