package dataset

import "slices"

// A sample holds the smallest hashes of a column's values, in order, each with
// its count. It is a fair sample of the distinct values, and all of them
// until it is full.
type sample [][2]int64

const (
	sampleSize = 512
	hashShift  = 11 // leaves what any reader of JSON holds exactly
)

// add counts a value, and returns its count so far, or 0 if it is not sampled.
func (s *sample) add(hash uint64, count int64) int64 {
	key := int64(hash >> hashShift)
	if len(*s) >= sampleSize && key > (*s)[len(*s)-1][0] {
		return 0
	}
	i := s.search(key)
	if i < len(*s) && (*s)[i][0] == key {
		(*s)[i][1] += count
	} else {
		*s = slices.Insert((*s)[:min(len(*s), sampleSize-1)], i, [2]int64{key, count})
	}
	return (*s)[i][1]
}

// search returns how many keys are smaller. It bisects without branching on
// them, since it runs for every label and no processor can foresee hashes.
func (s sample) search(key int64) (i int) {
	for n := len(s); n > 0; n /= 2 {
		smaller := int((s[i+n/2][0] - key) >> 63) // all ones, or 0
		i += (n - n/2) & smaller
	}
	return i
}

// distinct estimates the number of distinct values among all that were added.
func (s sample) distinct(added int64) float64 {
	if len(s) < sampleSize {
		return float64(len(s))
	}
	var rows float64
	for _, entry := range s {
		rows += float64(entry[1])
	}
	return float64(added) * float64(len(s)) / rows
}

// mostRepeats returns the largest count.
func (s sample) mostRepeats() (most int64) {
	for _, entry := range s {
		most = max(most, entry[1])
	}
	return most
}

// hashText is FNV-1a, scrambled. Hashes are stored and compared across machines.
func hashText(text string) uint64 {
	hash := uint64(14695981039346656037)
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * 1099511628211
	}
	return scramble(hash)
}

// scramble is the output function of SplitMix64.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (s sample) valid(rows int64) bool {
	for i, entry := range s {
		if entry[0] < 0 || i > 0 && entry[0] <= s[i-1][0] || entry[1] < 1 || entry[1] > rows {
			return false
		}
	}
	return len(s) <= sampleSize
}
