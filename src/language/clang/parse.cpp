#include "language/clang/parse.hpp"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/SemaConsumer.h>

#include <algorithm>
#include <memory>

#include "language/clang/function_lowering.hpp"
#include "language/clang/name_finder.hpp"
#include "language/clang/source_text.hpp"
#include "language/includes.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_functions = 1024, max_arguments = 256, max_diagnostics = 200;

/// The macro that replaces the keyword `stage`. It has the same length, so every offset and column stays.
constexpr std::string_view stage_macro = "__stg";

/// A diagnostic, with its place in the source so that it can be given to the function that it is in.
struct PlacedDiagnostic {
    Diagnostic diagnostic;
    std::optional<std::size_t> offset;
    std::string unset_variable;  ///< the variable, if it says that one is used before it is set
};

class DiagnosticCollector : public clang::DiagnosticConsumer {
public:
    explicit DiagnosticCollector(std::string path) : path_(std::move(path)) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& given) override {
        const bool is_error = level >= clang::DiagnosticsEngine::Error;
        llvm::SmallString<200> text;
        given.FormatDiagnostic(text);
        PlacedDiagnostic placed{{is_error ? Diagnostic::Severity::Error : Diagnostic::Severity::Warning,
                                 SourceLocation{path_, 1}, without_private(std::string(text))}};
        if (given.getLocation().isValid()) {
            const clang::SourceManager& sources = given.getSourceManager();
            placed.offset = offset_in_source(sources, sources.getExpansionLoc(given.getLocation()));
            if (placed.offset) placed.diagnostic.location = source_location(sources, given.getLocation());
        }
        // Clang notices a missing brace only at the end of the file, and then notes where it was opened.
        if (given.getID() == clang::diag::note_matching && text.ends_with("'{'") && !all.empty())
            all.back() = {
                {Diagnostic::Severity::Error, placed.diagnostic.location, "this '{' is never closed"}};
        if (given.getID() == clang::diag::err_bracket_depth_exceeded)
            placed = {{Diagnostic::Severity::Error, placed.diagnostic.location,
                       "brackets may be nested at most 256 deep"}};
        if ((given.getID() == clang::diag::warn_uninit_var ||
             given.getID() == clang::diag::warn_sometimes_uninit_var) &&
            given.getArgKind(0) == clang::DiagnosticsEngine::ak_declarationname)
            placed.unset_variable =
                clang::DeclarationName::getFromOpaqueInteger(given.getRawArg(0)).getAsString();
        if (level == clang::DiagnosticsEngine::Fatal) placed.offset.reset();
        const bool is_wanted = is_error || (level == clang::DiagnosticsEngine::Warning && placed.offset &&
                                            !placed.diagnostic.location->file.starts_with(built_in_prefix));
        if (is_wanted && (all.size() < max_diagnostics || (is_error && all.size() < 2 * max_diagnostics)))
            all.push_back(std::move(placed));
    }

    std::vector<PlacedDiagnostic> all;

private:
    /// Clang spells out the address space of every local variable, which users never write.
    static std::string without_private(std::string text) {
        for (const std::string_view word : {"__private ", " __private"})
            for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at))
                text.erase(at, word.size());
        return text;
    }

    std::string path_;
};

/// Records the macros that the source defines, and the places of the words in its code.
class SourceWatcher : public clang::PPCallbacks {
public:
    using Words = std::vector<std::pair<std::string, clang::SourceLocation>>;

    SourceWatcher(clang::Preprocessor& preprocessor, typed::SourceMap& map, Words* words)
        : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), map_(map), words_(words) {
        if (words != nullptr)
            preprocessor.setTokenWatcher([this](const clang::Token& token) { add_word(token); });
    }

    void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*directive*/) override {
        add_macro(name);
    }
    void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                        const clang::MacroDirective* /*directive*/) override {
        add_macro(name);
    }
    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                      clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
        if (words_ != nullptr) add_word(name);
    }
    void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind /*kind*/) override {
        if (words_ == nullptr || !offset_in_source(sources_, location)) return;
        const std::string_view rest = sources_.getCharacterData(location);
        for (const std::string_view word : split(rest.substr(0, rest.find_first_of("/\n")), "# \t\r(),"))
            words_->emplace_back(word, location);
    }

private:
    void add_macro(const clang::Token& name) {
        if (offset_in_source(sources_, name.getLocation()))
            map_.macros.emplace(name.getIdentifierInfo()->getName());
    }

    void add_word(const clang::Token& token) {
        if (!token.isAnnotation() && offset_in_source(sources_, sources_.getSpellingLoc(token.getLocation())))
            words_->emplace_back(preprocessor_.getSpelling(token), token.getLocation());
    }

    const clang::Preprocessor& preprocessor_;
    const clang::SourceManager& sources_;
    typed::SourceMap& map_;
    Words* words_;
};

/// Keeps the helpers of a pixel stage in a scope outside the file's own. A file may then define its own
/// `saturate` or `Table`, which C would otherwise call a conflict.
class HelperScope : public clang::ExternalSemaSource {
public:
    void add(clang::NamedDecl& helper) { helpers_.emplace(helper.getIdentifier(), &helper); }

    bool LookupUnqualified(clang::LookupResult& result, clang::Scope* /*scope*/) override {
        if (result.isForRedeclaration() || result.getLookupKind() != clang::Sema::LookupOrdinaryName)
            return false;
        const auto [first, end] = helpers_.equal_range(result.getLookupName().getAsIdentifierInfo());
        for (auto helper = first; helper != end; ++helper) result.addDecl(helper->second);
        if (first != end) result.resolveKind();
        return first != end;
    }

private:
    std::multimap<const clang::IdentifierInfo*, clang::NamedDecl*> helpers_;
};

/// Follows Clang's parser, and lowers its tree at the end.
class ModuleConsumer : public clang::SemaConsumer {
public:
    ModuleConsumer(const ParseRequest& request, std::span<const Token> tokens, typed::Module& module,
                   const DiagnosticCollector& diagnostics)
        : request_(request), tokens_(tokens), module_(module), diagnostics_(diagnostics) {}

    void InitializeSema(clang::Sema& sema) override {
        sema_ = &sema;
        sema.addExternalSource(helpers_.get());
    }

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (clang::Decl* declaration : group) {
            auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
            if (named == nullptr || llvm::isa<clang::TagDecl>(named) || !is_stage_helper(*named)) continue;
            helpers_->add(*named);
            take_out_of_scope(*named);
        }
        return true;
    }

    bool shouldSkipFunctionBody(clang::Decl* declaration) override {
        // Nothing calls a stage, so in a stage called `mix`, that name still means OpenCL's function.
        if (auto* function = declaration->getAsFunction(); function != nullptr && is_stage(*function))
            take_out_of_scope(*function);
        return !request_.wants_bodies;
    }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        ModuleBuilder builder(context, module_);
        std::vector<typed::Span> bodies;
        for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
            const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
            if (function == nullptr || !is_from_source(*function) ||
                !function->isThisDeclarationADefinition())
                continue;
            if (!is_within_limits(*function, bodies.size())) return;
            builder.function(*function);
            bodies.push_back(body_span(*function));
        }
        while (module_.functions.size() < builder.functions().size())
            module_.functions.push_back(
                lower_function(*builder.functions()[module_.functions.size()], builder, tokens_));
        for (const PlacedDiagnostic& placed : diagnostics_.all) {
            const auto body = std::ranges::find_if(
                bodies, [&](typed::Span span) { return placed.offset && span.contains(*placed.offset); });
            // Clang does not know that another work-item may have set a local variable.
            const auto is_shared = [&](const typed::Variable& variable) {
                return variable.is_local && variable.name == placed.unset_variable;
            };
            if (body != bodies.end() &&
                std::ranges::any_of(module_.functions[body - bodies.begin()].variables, is_shared))
                continue;
            (body != bodies.end() ? module_.functions[body - bodies.begin()].diagnostics
                                  : module_.diagnostics)
                .push_back(placed.diagnostic);
        }
        warn_of_recursion();
        find_names(context, module_.source_map);
        const clang::SourceManager& sources = context.getSourceManager();
        for (const auto& [text, location] : words)
            if (const auto offset = offset_in_source(sources, sources.getExpansionLoc(location)))
                module_.words.push_back(
                    {text == stage_macro ? "stage" : text, *offset, builder.position(location)});
    }

    SourceWatcher::Words words;

private:
    void take_out_of_scope(clang::NamedDecl& named) const {
        if (!sema_->TUScope->isDeclScope(&named)) return;
        sema_->TUScope->RemoveDecl(&named);
        sema_->IdResolver.RemoveDecl(&named);
    }

    /// This is no error, because a driver can turn some recursion into a loop.
    void warn_of_recursion() {
        for (std::size_t i = 0; i < module_.functions.size(); ++i)
            if (typed::Function& function = module_.functions[i]; module_.is_recursive(i))
                function.diagnostics.push_back(warning_at(
                    function.origin,
                    fmt::format(
                        "'{}' calls itself, which OpenCL C forbids and a driver may crash on; use a loop",
                        function.name)));
    }

    /// Returns the text of the body. It is empty if a macro makes the function, and perhaps others with it.
    static typed::Span body_span(const clang::FunctionDecl& function) {
        if (function.getBody() == nullptr) return {};
        const auto begin =
            offset_in_source(function.getASTContext().getSourceManager(), function.getBody()->getBeginLoc());
        return begin ? typed::Span{*begin, span_of(function).end} : typed::Span{};
    }

    bool is_within_limits(const clang::FunctionDecl& function, std::size_t earlier_functions) {
        if (earlier_functions < max_functions && function.getNumParams() <= max_arguments) return true;
        module_.diagnostics.push_back(
            {Diagnostic::Severity::Error, source_location(sema_->getSourceManager(), function.getLocation()),
             earlier_functions < max_functions
                 ? fmt::format("a function may have at most {} arguments", max_arguments)
                 : fmt::format("a file may have at most {} functions", max_functions)});
        return false;
    }

    const ParseRequest& request_;
    std::span<const Token> tokens_;
    typed::Module& module_;
    const DiagnosticCollector& diagnostics_;
    clang::Sema* sema_ = nullptr;
    llvm::IntrusiveRefCntPtr<HelperScope> helpers_ = llvm::makeIntrusiveRefCnt<HelperScope>();
};

class ModuleAction : public clang::ASTFrontendAction {
public:
    ModuleAction(std::unique_ptr<ModuleConsumer> consumer, typed::SourceMap& map, bool wants_words)
        : consumer_(std::move(consumer)), map_(map), wants_words_(wants_words) {}

protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                          llvm::StringRef /*file*/) override {
        clang::Preprocessor& preprocessor = compiler.getPreprocessor();
        preprocessor.addPPCallbacks(
            std::make_unique<SourceWatcher>(preprocessor, map_, wants_words_ ? &consumer_->words : nullptr));
        return std::move(consumer_);
    }

private:
    std::unique_ptr<ModuleConsumer> consumer_;
    typed::SourceMap& map_;
    bool wants_words_;
};

std::string prelude_for(const ParseRequest& request, const Preludes& preludes, bool has_stages) {
    std::string text = preludes.common;
    if (has_stages)
        text += fmt::format("#define {} __attribute__((annotate(\"stage\")))\n#define PIXELS_ARE_{}\n{}",
                            stage_macro, request.pixel, preludes.stage);
    for (const auto& [name, value] : request.macros)
        text +=
            fmt::format("#undef {}\n", name) + (value ? fmt::format("#define {} {}\n", name, *value) : "");
    return text;
}

// The options accept all that some driver accepts, and leave it to a driver to refuse what it lacks. The
// target only sets the sizes of types, and declares the x86 built-ins that a kernel may use under a guard.
std::vector<const char*> options_for(const ParseRequest& request) {
    std::vector<const char*> options{
        "-triple",
        "x86_64-unknown-linux-gnu",
        "-cl-std=CL3.0",
        "-finclude-default-header",
        "-fdeclare-opencl-builtins",
        "-cl-ext=+all,-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue",
        "-nostdsysteminc",
        "-nobuiltininc",
        "-internal-isystem",
        "/",
        "-include",
        "/prelude.h",
        "-fsyntax-only",
        "-Werror=return-type",
        "-Wuninitialized",
        "-Wno-macro-redefined",
        "-Wno-error=int-conversion",
        "-x",
        "cl",
        "/source.cl"};
    if (const auto doubles = request.macros.find("cl_khr_fp64");
        doubles != request.macros.end() && !doubles->second)
        options.push_back("-cl-ext=-cl_khr_fp64,-__opencl_c_fp64");
    return options;
}

}  // namespace

typed::Module parse_with_clang(const ParseRequest& request, const Preludes& preludes) {
    const std::vector<Token> tokens = tokenize(request.source);
    typed::Module module{.driver_macros = driver_macros_tested(tokens)};
    module.source_map.stage_keywords = stage_keywords(tokens);
    module.source_map.size_arguments = size_arguments(tokens);
    module.source_map.directives = directives(tokens);
    std::string source = request.source;
    for (const typed::Span type : module.source_map.size_arguments)
        source.replace(type.begin, type.size(), "ulong ");
    for (const typed::Span keyword : module.source_map.stage_keywords)
        source.replace(keyword.begin, keyword.size(), stage_macro);

    const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    const auto add_file = [&](const char* name, const std::string& text) {
        files->addFile(name, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
    };
    add_file("/opencl-c-base.h", preludes.opencl);
    add_file("/prelude.h", prelude_for(request, preludes, !module.source_map.stage_keywords.empty()));
    add_file("/source.cl", source);

    DiagnosticCollector diagnostics(request.path);
    clang::CompilerInstance compiler;
    clang::DiagnosticsEngine about_options(new clang::DiagnosticIDs, new clang::DiagnosticOptions,
                                           &diagnostics, false);
    clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), options_for(request), about_options);
    compiler.getDiagnosticOpts().ShowCarets = 0;  // Clang would otherwise print how many errors there were.
    compiler.getFrontendOpts().SkipFunctionBodies = 1;  // This makes it call shouldSkipFunctionBody.
    compiler.createDiagnostics(&diagnostics, false);
    compiler.createFileManager(files);
    ModuleAction action(std::make_unique<ModuleConsumer>(request, tokens, module, diagnostics),
                        module.source_map, request.wants_words);
    compiler.ExecuteAction(action);
    return module;
}

}  // namespace cleave
