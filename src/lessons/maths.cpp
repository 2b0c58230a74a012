#include "lessons/maths.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "core/error.hpp"
#include "core/strings.hpp"

namespace cleave {
namespace {

constexpr int max_formula_depth = 32;

/// An atom's role decides the spaces around it, as it does in TeX.
enum class AtomRole { Ordinary, Function, Binary, Relation, Opening, Closing, Comma };

struct Atom {
    StyledText text;
    AtomRole role = AtomRole::Ordinary;
};
using Atoms = std::vector<Atom>;

/// Each list has pairs of a TeX token and its sign. The window's fonts must have every sign.
constexpr auto tex_symbols = std::to_array<std::pair<AtomRole, std::string_view>>({
    {AtomRole::Ordinary,
     R"(\alpha α \beta β \gamma γ \delta δ \epsilon ε \varepsilon ε \zeta ζ \eta η \theta θ \iota ι \kappa κ
        \lambda λ \mu μ \nu ν \xi ξ \pi π \rho ρ \sigma σ \tau τ \upsilon υ \phi φ \varphi φ \chi χ \psi ψ
        \omega ω \Gamma Γ \Delta Δ \Theta Θ \Lambda Λ \Xi Ξ \Pi Π \Sigma Σ \Phi Φ \Psi Ψ \Omega Ω \infty ∞
        \partial ∂ \ell ℓ \forall ∀ \exists ∃ \emptyset ∅ \neg ¬ \lnot ¬ \prime ′ ' ′ \| ‖ \vert |)"},
    {AtomRole::Function, R"(\sum ∑ \prod ∏ \int ∫ \ldots … \dots … \cdots ⋯ \vdots ⋮)"},
    {AtomRole::Binary,
     R"(+ + - − * * \ast * \times × \cdot · \div ÷ \pm ± \circ ∘ \oplus ⊕ \otimes ⊗ \odot ⊙ \cup ∪ \cap ∩
        \land ∧ \wedge ∧ \lor ∨ \vee ∨ \setminus \)"},
    {AtomRole::Relation,
     R"(= = < < > > \lt < \gt > \le ≤ \leq ≤ \ge ≥ \geq ≥ \ne ≠ \neq ≠ \approx ≈ \equiv ≡ \sim ∼ \simeq ≃
        \ll << \gg >> \in ∈ \notin ∉ \subset ⊂ \subseteq ⊆ \to → \rightarrow → \gets ← \leftarrow ←
        \mapsto ↦ \leftrightarrow ↔ \Rightarrow ⇒ \implies ⇒ \Leftarrow ⇐ \Leftrightarrow ⇔ \iff ⇔ \mid |
        \bmod mod \mod mod)"},
    {AtomRole::Opening, R"(( ( [ [ \{ { \lfloor ⌊ \lceil ⌈ \langle ⟨ \lvert | \lVert ‖)"},
    {AtomRole::Closing, R"() ) ] ] \} } \rfloor ⌋ \rceil ⌉ \rangle ⟩ \rvert | \rVert ‖)"},
    {AtomRole::Comma, R"(, , ; ; \\ ;)"},
});

Atom atom_of(std::string_view text, AtomRole role = AtomRole::Ordinary) {
    return {{{std::string(text)}}, role};
}

Atom symbol_for(std::string_view token) {
    for (const auto& [role, pairs] : tex_symbols) {
        const auto words = split(pairs, " \n");
        for (std::size_t i = 0; i + 1 < words.size(); i += 2)
            if (words[i] == token) return atom_of(words[i + 1], role);
    }
    if (token == "~" || token == "\\ " || is_in_word_list(token, R"(\, \; \: \quad \qquad)"))
        return atom_of(" ");
    if (!token.starts_with('\\')) return atom_of(token);
    // Functions such as \log and \max are written as their names, and so is any unknown command.
    return atom_of(token.substr(1), token.size() > 2 ? AtomRole::Function : AtomRole::Ordinary);
}

bool has_space_between(AtomRole left, AtomRole right) {
    using enum AtomRole;
    if (left == Opening || right == Closing || right == Comma) return false;
    if (left == Relation || right == Relation) return left != right;
    return left == Binary || right == Binary || left == Comma || right == Function ||
           (left == Function && right != Opening);
}

/// Scripts are small, so they get no spaces around their signs.
StyledText joined_atoms(const Atoms& atoms, bool is_script = false) {
    using enum AtomRole;
    StyledText text;
    AtomRole before = Opening;
    for (const Atom& atom : atoms) {
        const bool is_sign =
            atom.role == Binary && before != Ordinary && before != Closing && before != Function;
        const AtomRole role = is_sign ? Ordinary : atom.role;
        if (has_space_between(before, role) && (!is_script || before == Function || role == Function))
            append_run(text, {" "});
        for (const TextRun& run : atom.text) append_run(text, run);
        before = role;
    }
    return text;
}

/// Returns the atoms as one, in brackets if there are several.
Atom bracketed(Atoms atoms) {
    if (atoms.size() > 1) {
        atoms.insert(atoms.begin(), atom_of("(", AtomRole::Opening));
        atoms.push_back(atom_of(")", AtomRole::Closing));
    }
    return {joined_atoms(atoms)};
}

class FormulaReader {
public:
    explicit FormulaReader(std::string_view tex) : rest_(tex) {}

    /// Reads up to the brace that closes the group. The outermost group has depth 0, and reads to the end.
    Atoms group(int depth) {
        Atoms atoms;
        for (std::string_view token = next_token(); !token.empty(); token = next_token()) {
            if (token == "}" && depth > 0) break;
            if (token == "_" || token == "^") {
                if (atoms.empty()) atoms.emplace_back();
                append_run(atoms.back().text,
                           {.text = plain_text(joined_atoms(argument(depth), true)),
                            .script = token == "_" ? TextRun::Script::Sub : TextRun::Script::Super});
            } else {
                std::ranges::move(atoms_for(token, depth + 1), std::back_inserter(atoms));
            }
        }
        return atoms;
    }

private:
    /// Returns a command or one character, or nothing at the end.
    std::string_view next_token() {
        const auto is_letter = [&](std::size_t i) {
            return i < rest_.size() && std::isalpha(static_cast<unsigned char>(rest_[i])) != 0;
        };
        rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
        std::size_t length = std::min<std::size_t>(rest_.size(), rest_.starts_with('\\') ? 2 : 1);
        while (length >= 2 && is_letter(length - 1) && is_letter(length)) ++length;
        while (length < rest_.size() && (rest_[length] & 0xc0) == 0x80) ++length;
        const std::string_view token = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return token;
    }

    Atoms argument(int depth) { return atoms_for(next_token(), depth + 1); }

    std::string_view text_up_to(char end) {
        const std::string_view text = rest_.substr(0, rest_.find(end));
        rest_.remove_prefix(std::min(rest_.size(), text.size() + 1));
        return text;
    }

    /// The digits of a number are one atom, so that a fraction does not put them in brackets.
    Atoms operand(int depth) {
        const Atoms atoms = argument(depth);
        const StyledText text = joined_atoms(atoms);
        const bool is_number = plain_text(text).find_first_not_of("0123456789.") == std::string::npos;
        return is_number ? Atoms{{text}} : atoms;
    }

    /// A factor after a fraction would look like a part of its denominator, so the fraction then gets
    /// brackets.
    Atoms fraction(int depth) {
        const Atoms atoms{bracketed(operand(depth)), atom_of("/"), bracketed(operand(depth))};
        const std::string_view next = trimmed(rest_);
        const bool has_factor =
            !next.empty() && (std::isalnum(static_cast<unsigned char>(next[0])) != 0 || next[0] == '(' ||
                              next.starts_with("\\sqrt") || next.starts_with("\\pi"));
        return has_factor ? Atoms{bracketed(atoms)} : atoms;
    }

    Atoms atoms_for(std::string_view token, int depth) {
        if (depth > max_formula_depth)
            throw Error("a lesson's formulas may be nested at most {} deep", max_formula_depth);
        if (token == "{") return group(depth);
        if (is_in_word_list(token, R"(\frac \dfrac \tfrac)")) return fraction(depth);
        if (token == "\\binom")
            return {atom_of("C("),
                    {joined_atoms(argument(depth))},
                    atom_of(", "),
                    {joined_atoms(argument(depth))},
                    atom_of(")")};
        if (token == "\\sqrt") {
            Atom root;
            if (rest_.starts_with('['))
                append_run(root.text, {.text = std::string(text_up_to(']').substr(1)),
                                       .script = TextRun::Script::Super});
            return {{joined_atoms({root, atom_of("√"), bracketed(operand(depth))})}};
        }
        if (token == "\\pmod") return {atom_of(" (mod "), {joined_atoms(argument(depth))}, atom_of(")")};
        if (is_in_word_list(token, R"(\text \textrm \textit \textbf \texttt \operatorname)") &&
            rest_.starts_with('{'))
            return {atom_of(text_up_to('}').substr(1),
                            token == "\\operatorname" ? AtomRole::Function : AtomRole::Ordinary)};
        if (is_in_word_list(token, R"(\mathrm \mathit \mathbf \mathsf \mathtt \mathcal \mathbb)"))
            return {{joined_atoms(argument(depth))}};
        if (is_in_word_list(token, R"(\bar \hat \vec \tilde \overline)"))
            return {atom_of(token.substr(1)), atom_of("("), {joined_atoms(argument(depth))}, atom_of(")")};
        if (is_in_word_list(token, R"(\left \right)") && rest_.starts_with('.')) rest_.remove_prefix(1);
        if (is_in_word_list(token, R"(\begin \end)")) argument(depth);
        if (is_in_word_list(token,
                            R"(\left \right \begin \end \big \Big \bigl \bigr \displaystyle \limits \!)"))
            return {};
        return {token == "&" ? atom_of(" ") : symbol_for(token)};
    }

    std::string_view rest_;
};

}  // namespace

StyledText typeset_maths(std::string_view tex) {
    return joined_atoms(FormulaReader(tex).group(0));
}

}  // namespace cleave
