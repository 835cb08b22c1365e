//! Reads TeX a piece at a time, for both text and formulas.
//!
//! Nothing here fails: a brace that is never closed takes the rest of the text.

/// How deep groups may nest before their contents are shown as written.
pub const DEEPEST: usize = 40;

pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.take(letter.len_utf8());
        Some(letter)
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    pub fn eat(&mut self, start: &str) -> bool {
        self.rest
            .strip_prefix(start)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    /// A command's name, just after its backslash.
    pub fn name(&mut self) -> &'a str {
        let letters = self
            .rest
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .count();
        self.take(if letters > 0 {
            letters
        } else {
            self.rest.chars().next().map_or(0, char::len_utf8)
        })
    }

    /// The text before `end`, which is skipped too.
    pub fn until(&mut self, end: &str) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        taken
    }

    /// The text before the next `end` that is neither escaped nor inside braces.
    pub fn until_bare(&mut self, end: &str) -> &'a str {
        let (whole, mut depth) = (self.rest, 0usize);
        loop {
            let before = &whole[..whole.len() - self.rest.len()];
            if depth == 0 && self.eat(end) {
                return before;
            }
            match self.letter() {
                None => return before,
                Some('\\') => _ = self.letter(),
                Some('{') => depth += 1,
                Some('}') => depth = depth.saturating_sub(1),
                Some(_) => {}
            }
        }
    }

    /// A command's next argument: a group's contents, a command or one character.
    pub fn argument(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let whole = self.rest;
        match self.letter() {
            Some('{') => return self.until_bare("}"),
            Some('\\') => _ = self.name(),
            _ => {}
        }
        &whole[..whole.len() - self.rest.len()]
    }

    pub fn skip_arguments(&mut self, count: usize) {
        for _ in 0..count {
            self.option();
            self.argument();
        }
    }

    /// An argument in square brackets, if one follows at once.
    pub fn option(&mut self) -> Option<&'a str> {
        self.eat("[").then(|| self.until_bare("]"))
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
    std::iter::from_fn(|| words.next().zip(words.next()))
        .find(|pair| pair.0 == name)
        .map(|pair| pair.1)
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
    textquotedbl \" textellipsis … og « fg »";

const ACCENTS: &str = "` \u{300} ' \u{301} ^ \u{302} hat \u{302} widehat \u{302} ~ \u{303} tilde \u{303} = \u{304} \
    bar \u{304} overline \u{305} u \u{306} . \u{307} dot \u{307} \" \u{308} r \u{30A} H \u{30B} v \u{30C} c \u{327} \
    vec \u{20D7}";
