package report

import (
	"strings"
	"sync"

	"github.com/discern/discern/internal/safetext"
)

// latexText keeps text from being read as commands. It spells out Greek and the signs that
// reports use, which pdfLaTeX cannot read. Other scripts are left to the document's own fonts.
func latexText(text string) string {
	text = latexReplacer().Replace(safetext.Terminal(text))
	for strings.Contains(text, "--") { // which would be one dash
		text = strings.ReplaceAll(text, "--", "-{}-")
	}
	return text
}

// latexSpellings pairs each character with its spelling. Braces keep [ and * from being
// taken as options of the line break or the rule before them.
const latexSpellings = `\ \textbackslash{}  { \{  } \}  $ \$  & \&  # \#  % \%  _ \_  ^ \textasciicircum{}
	~ \textasciitilde{}  < \textless{}  > \textgreater{}  | \textbar{}  [ {[}  ] {]}  * {*}  " \texttt{"}
	… \ldots{}  ` + "` \\textasciigrave{}"

// latexSymbols does the same for those that are set as mathematics.
const latexSymbols = `α \alpha  β \beta  γ \gamma  δ \delta  ε \epsilon  ζ \zeta  η \eta  θ \theta  ι \iota  κ \kappa
	λ \lambda  μ \mu  ν \nu  ξ \xi  π \pi  ρ \rho  σ \sigma  τ \tau  υ \upsilon  φ \phi  χ \chi  ψ \psi  ω \omega
	Γ \Gamma  Δ \Delta  Θ \Theta  Λ \Lambda  Ξ \Xi  Π \Pi  Σ \Sigma  Φ \Phi  Ψ \Psi  Ω \Omega
	± \pm  − -  × \times  · \cdot  ≤ \leq  ≥ \geq  ≠ \neq  ≈ \approx  √ \surd  ∫ \int  ‖ \|  ′ {}'  ∞ \infty
	₀ {}_0  ₁ {}_1  ₂ {}_2  ₃ {}_3  ᵢ {}_i  ⱼ {}_j  ₖ {}_k  ⁻ {}^-  ¹ {}^1  ² {}^2  ³ {}^3  ᵀ {}^T`

var latexReplacer = sync.OnceValue(func() *strings.Replacer {
	symbols := strings.Fields(latexSymbols)
	for i := 1; i < len(symbols); i += 2 {
		symbols[i] = `\(` + symbols[i] + `\)`
	}
	return strings.NewReplacer(append(strings.Fields(latexSpellings), symbols...)...)
})
