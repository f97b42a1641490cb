package experiment

import (
	"context"

	"github.com/discern/discern/experiment/internal/claims"
)

type (
	// TheoryOptions say which problems the papers' claims are checked on: a number
	// of random Problems (0 means 50) drawn from a Seed, or the given Gaussians.
	TheoryOptions = claims.Options
	// A TheoryResult holds a [Check] for each claim. Passed reports whether all passed.
	TheoryResult = claims.Result
	// A Check is one claim's outcome: it Passed if its Residual is within its Tolerance.
	Check = claims.Check
	// A ChannelPicture holds the numbers that draw the second paper's channel.
	ChannelPicture = claims.ChannelPicture
)

// Theory checks the claims of both papers numerically. A claim that fails is a
// Check that has not passed; an error means that one could not be computed.
func Theory(ctx context.Context, o TheoryOptions) (*TheoryResult, error) { return claims.Run(ctx, o) }
