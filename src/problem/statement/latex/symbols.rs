//! The characters that TeX's commands stand for.

/// What a command stands for in running text, where some are spaces.
pub fn text_symbol(name: &str) -> Option<&'static str> {
    match name {
        "," => Some("\u{202f}"),
        ";" | ":" | " " | "\n" | "hfill" => Some(" "),
        "quad" => Some("\u{2003}"),
        "qquad" => Some("\u{2003}\u{2003}"),
        "og" => Some("«\u{a0}"),
        "fg" => Some("\u{a0}»"),
        _ => symbol(name),
    }
}

/// The character that a command such as `\le` stands for.
pub fn symbol(name: &str) -> Option<&'static str> {
    find(RELATIONS, name)
        .or_else(|| find(OPERATORS, name))
        .or_else(|| find(OTHERS, name))
}

/// Whether the symbol has a space on each side.
pub fn stands_apart(name: &str) -> bool {
    find(RELATIONS, name)
        .or_else(|| find(OPERATORS, name))
        .is_some()
}

/// The combining mark that a command such as `\"` or `\bar` puts on a letter.
pub fn accent(name: &str) -> Option<&'static str> {
    find(ACCENTS, name)
}

/// Each table lists a command's name and then its text, parted by spaces.
fn find(table: &'static str, name: &str) -> Option<&'static str> {
    let mut words = table.split(' ');
    while let (Some(command), Some(text)) = (words.next(), words.next()) {
        if command == name {
            return Some(text);
        }
    }
    None
}

const RELATIONS: &str = "le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ lt < gt > ne ≠ neq ≠ approx ≈ sim ∼ simeq ≃ \
    equiv ≡ cong ≅ ll ≪ gg ≫ in ∈ notin ∉ ni ∋ subset ⊂ subseteq ⊆ supset ⊃ supseteq ⊇ mid | nmid ∤ to → \
    rightarrow → longrightarrow → gets ← leftarrow ← leftrightarrow ↔ Rightarrow ⇒ implies ⇒ Leftarrow ⇐ \
    Leftrightarrow ⇔ iff ⇔ mapsto ↦ perp ⊥ parallel ∥ propto ∝ prec ≺ succ ≻ preceq ≼ succeq ≽ coloneqq :=";

const OPERATORS: &str = "times × div ÷ oplus ⊕ otimes ⊗ cup ∪ cap ∩ setminus ∖ land ∧ wedge ∧ lor ∨ vee ∨ \
    bmod mod mod mod";

const OTHERS: &str = "cdot · pm ± mp ∓ ast * star ⋆ circ ∘ bullet • dots … ldots … dotsc … dotsb ⋯ cdots ⋯ vdots ⋮ \
    ddots ⋱ infty ∞ emptyset ∅ varnothing ∅ forall ∀ exists ∃ neg ¬ lnot ¬ sum ∑ prod ∏ int ∫ bigcup ⋃ bigcap ⋂ \
    bigoplus ⨁ partial ∂ nabla ∇ angle ∠ triangle △ square □ prime ′ degree ° ell ℓ lfloor ⌊ rfloor ⌋ lceil ⌈ \
    rceil ⌉ langle ⟨ rangle ⟩ lbrace { rbrace } lbrack [ rbrack ] vert | lvert | rvert | Vert ‖ lVert ‖ rVert ‖ | ‖ \
    uparrow ↑ downarrow ↓ backslash \\ colon : dagger † checkmark ✓ alpha α beta β gamma γ delta δ epsilon ε \
    varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ \
    upsilon υ phi φ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ \
    Omega Ω { { } } $ $ % % & & # # _ _ aa å AA Å ae æ AE Æ oe œ OE Œ o ø O Ø ss ß l ł L Ł i ı S § euro € \
    pounds £ copyright © LaTeX LaTeX TeX TeX textbackslash \\ textless < textgreater > textasciitilde ~ \
    textasciicircum ^ textunderscore _ textbar | textdegree ° textendash – textemdash — textquotesingle ' \
    textquotedbl \" textellipsis … texttrademark ™ textregistered ® textcopyright © dh ð DH Ð th þ TH Þ";

const ACCENTS: &str = "` \u{300} ' \u{301} ^ \u{302} hat \u{302} widehat \u{302} ~ \u{303} tilde \u{303} = \u{304} \
    bar \u{304} overline \u{305} u \u{306} . \u{307} dot \u{307} \" \u{308} r \u{30A} H \u{30B} v \u{30C} c \u{327} \
    vec \u{20D7}";
