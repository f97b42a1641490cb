package dataset

import (
	"context"
	"errors"

	"github.com/discern/discern/dataset/internal/table"
)

// A plan is how a source is read for training.
type plan struct {
	*profile
	verified bool // whether the profile is that of a complete scan
	revised  int  // how often a scan has overturned them
}

// Schema returns the table's features and classes. Unless the options give them, the
// first call reads the whole table.
func (s *Source) Schema(ctx context.Context) (*Schema, error) {
	if s.options.applies() {
		return s.options.Schema, nil
	}
	if p := s.plan.Load(); p != nil && p.verified {
		return p.schema(), nil
	}
	report, err := s.Read(ctx, Pass{Visit: func(*Batch) error { return nil }, Restart: func() {}})
	if err != nil {
		return nil, err
	}
	return report.Schema, nil
}

// Scan delivers the rows in order, with the Schema's features and classes. It calls
// visit on the caller's goroutine while further rows are parsed on others. Where
// batches begin and end depends on the data alone. An error from visit, or from ctx,
// ends the scan and is returned.
//
// A missing number is NaN. For training, only labelled rows of positive weight are
// delivered. Under [Options.Schema] every row is, and a category that the schema lacks
// sets none of its indicators.
func (s *Source) Scan(ctx context.Context, visit func(*Batch) error) error {
	_, err := s.Read(ctx, Pass{Visit: visit})
	return err
}

// A Pass is what [Source.Read] does with the rows.
type Pass struct {
	Visit func(*Batch) error

	// Restart, if it is not nil, saves the pass that finds the schema. Classes and
	// categories are then numbered as they appear, and a batch may have more columns
	// than the one before, which were 0 until then; [Report.Order] says how to sort
	// them. If the first rows prove misleading, Restart is called to discard what was
	// delivered, and the rows come again.
	Restart func()

	// Finite, if it is not nil beside Restart, is asked after each batch whether Visit
	// saw all its values to be finite. That saves a check of a matrix in memory, but a
	// batch may then hold NaN or an infinity, and if so a restart follows.
	Finite func() bool
}

// errRescan ends a scan whose first rows proved misleading. The source has corrected itself.
var errRescan = errors.New("the table must be scanned again")

// Read is [Source.Scan] that also reports what was read, and that can learn the schema
// in the same pass.
func (s *Source) Read(ctx context.Context, p Pass) (*Report, error) {
	if m := s.cleanMemory(); p.Restart == nil && (m == nil || !m.viewed.Load()) {
		if _, err := s.Schema(ctx); err != nil {
			return nil, err
		}
	}
	for {
		report, err := s.scan(ctx, p.Visit, p.Finite)
		if s.rebase(err) {
			s.plan.Store(nil)
		} else if err != errRescan {
			return report, err
		}
		if p.Restart == nil {
			return nil, table.Changed("")
		}
		p.Restart()
	}
}

func (s *Source) scan(ctx context.Context, visit func(*Batch) error, finite func() bool) (*Report, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if s.options.applies() {
		return s.apply(ctx, visit)
	}
	if m := s.cleanMemory(); m != nil {
		if report, err := m.scanViews(ctx, visit, finite); report != nil || err != nil {
			return report, err
		}
	}
	p := s.plan.Load()
	if p == nil {
		f, err := s.guessEitherWay(ctx)
		if err != nil {
			return nil, err
		}
		if f.Read == 0 {
			return f.report(), nil // an empty shard
		}
		p = &plan{profile: f}
		s.plan.CompareAndSwap(nil, p)
	}
	if p.verified {
		return s.replay(ctx, p.profile, visit)
	}
	return s.learn(ctx, p, visit)
}

// guess chooses the columns from the start of the table, and looks further
// when that leaves doubt.
func (s *Source) guess(ctx context.Context) (f *profile, err error) {
	limits := []int64{1 << 20, table.MaxKept / 2, 0}
	if s.Streamed() {
		limits = limits[:2]
	}
	for stage, limit := range limits {
		var whole bool
		f, whole, err = s.survey(ctx, limit)
		if err != nil {
			return nil, err
		}
		if f.Shard && f.Read == 0 && whole {
			return f, nil
		}
		err = f.choose(!whole || f.Shard)
		// A shard keeps its blank columns, so it should know their kinds.
		unknown := f.Shard && f.indexFunc(func(c *column) bool { return c.Use.isInput() && f.isBlank(c) }) >= 0
		if whole || err == nil && !unknown && (stage > 0 || f.Read >= 2*enoughToJudge) {
			break
		}
	}
	return f, err
}

// survey tallies about limit bytes of the table, or all if limit is 0.
func (s *Source) survey(ctx context.Context, limit int64) (f *profile, whole bool, err error) {
	f = &profile{Shard: s.options.Shard}
	var cells int64
	err = s.origin.read(ctx, s, pass{
		survey: true, limit: limit,
		prepare: func(layout *table.Layout) (_ []table.Mode, err error) {
			f, _, err = request(layout, &s.options)
			if err != nil {
				return nil, err
			}
			return f.modes(), nil
		},
		visit: func(b *table.Block) error {
			if cells > limit && limit > 0 {
				return table.ErrLimit
			}
			f.observe(b)
			f.Read += int64(b.Rows)
			cells += int64(len(b.Cells))
			return nil
		},
	})
	if err == table.ErrLimit {
		return f, false, nil
	}
	return f, true, err
}

// assemble makes a training pass.
func (s *Source) assemble(ctx context.Context, a *assembler) error {
	return s.origin.read(ctx, s, pass{visit: a.add, prepare: func(layout *table.Layout) ([]table.Mode, error) {
		if n := len(layout.Names); layout.Sparse != a.Sparse || n > len(a.Columns) || n < len(a.Columns) && !a.Sparse {
			return nil, table.Changed(layout.File)
		}
		return a.modes(), nil
	}})
}

// learn scans by a guess, and then checks the guess against all the rows.
func (s *Source) learn(ctx context.Context, p *plan, visit func(*Batch) error) (*Report, error) {
	f := p.fresh()
	a := newAssembler(f, learning, visit)
	a.addColumns(0)
	if err := s.assemble(ctx, a); err != nil {
		return nil, err
	}
	a.finish()
	f, difference, err := f.reconsider(f.Shard)
	switch {
	case err != nil:
	case difference == "" && f.Shard:
	case difference == "":
		err = f.checkRows()
	case p.revised > 2 || s.CheckReplay() != nil:
		err = f.errorf("the first rows were misleading, and the stream cannot be read again: %s", difference)
	default:
		s.plan.Store(&plan{profile: f, revised: p.revised + 1})
		err = errRescan
	}
	if err != nil {
		return nil, err
	}
	s.plan.Store(&plan{profile: f, verified: true})
	report := f.report()
	report.Order = a.order(report.Schema)
	return report, nil
}

// replay scans a table whose schema is known.
func (s *Source) replay(ctx context.Context, f *profile, visit func(*Batch) error) (*Report, error) {
	report := f.report()
	inputs := make([]int, len(report.Schema.Inputs))
	for i, in := range report.Schema.Inputs {
		inputs[i] = in.Position - 1
	}
	a := newAssembler(f.fresh(), replaying, visit)
	a.addSchema(report.Schema, inputs)
	if err := s.assemble(ctx, a); err != nil {
		return nil, err
	}
	if a.Read != f.Read || a.delivered() != f.delivered() {
		return nil, table.Changed(f.file)
	}
	return report, nil
}

// apply scans under a model's schema.
func (s *Source) apply(ctx context.Context, visit func(*Batch) error) (*Report, error) {
	schema := s.options.Schema
	a := newAssembler(&profile{}, applying, visit)
	p := pass{
		prepare: func(layout *table.Layout) ([]table.Mode, error) {
			f, inputs, err := request(layout, &s.options)
			if err != nil {
				return nil, err
			}
			a = newAssembler(f, applying, visit)
			a.addSchema(schema, inputs)
			return f.modes(), nil
		},
		visit: func(b *table.Block) error { return a.add(b) },
	}
	rows := s.origin
	if m := s.cleanMemory(); m != nil {
		rows = &generated{layout: m.layout, write: func(ctx context.Context, w *rowWriter) error {
			done, err := m.applyViews(ctx, a)
			if err != nil {
				return err
			}
			return m.writeFrom(w, done)
		}}
	}
	if err := rows.read(ctx, s, p); err != nil {
		return nil, err
	}
	a.finish()
	return &Report{Schema: schema, Rows: a.Read, Order: identity(schema), found: a.profile, applied: true}, nil
}
