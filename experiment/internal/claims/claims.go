// Package claims states the claims of the two papers, Rueda and Herrera's on FD
// and LD and the one on Fisher's discriminant as a channel, and checks them
// numerically. It also holds the figures that the first paper published.
package claims

// A claim is a statement of one of the papers, with a test that computes both
// of its sides for one problem.
type claim struct {
	name, text string
	twoClasses bool
	test       func(t *trial)
}

var claims = []claim{
	{"Lemma 1", "diagonalising keeps the maximum of J_FD", true, (*trial).lemma1},
	{"Lemma 2", "diagonalising keeps the trace of S_LD", true, (*trial).lemma2},
	{"Conjecture 1", "diagonalising keeps the maximum of J_LD, for every d", true, (*trial).conjecture1},
	{"Way back", "A = A′T reaches that maximum, for every d", true, (*trial).wayBack},
	{"Theorem 1", "J_LD - J_FD is a mean of the gaps in condition 10", true, (*trial).theorem1},
	{"Corollary 1", "equal covariances give J_LD = J_FD at any shares", true, (*trial).corollary1},
	{"Corollary 2", "is vacuous: S₁ ≠ S₂ breaks condition 10 at any shares", true, (*trial).corollary2},
	{"Corollary 3", "the criteria agree along a coordinate only if λ = 1", true, (*trial).corollary3},
	{"Equations 14, 15", "the two forms of δ are equal", true, (*trial).delta},
	{"Equation 16", "k(β) is -log ∫ f₁^(1-β)·f₂^β", true, (*trial).chernoffIntegral},
	{"Chernoff bound", "the least error is at most p₁^(1-β)·p₂^β·exp(-k)", true, (*trial).chernoffBound},
	{"LD = FD", "for K classes with equal covariances", false, (*trial).equalCovariances},
	{"Decoder h", "h undoes the embedding of a label", true, (*trial).radialDecoder},
	{"Optimal decoder", "R* is FD, scaled so that RT = I", false, (*trial).optimalDecoder},
	{"Capacity", "FD leaves log(D/√(2πe)) nats for two classes", true, (*trial).capacity},
	{"Greatest capacity", "no decoder with RT = I leaves more than FD", false, (*trial).greatestCapacity},
}
