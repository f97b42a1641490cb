//go:build !purego

// The AVX-512 kernels are the AVX2 ones, assembled with wider registers and under
// other names.

#define AVX512

#define ·tileAVX2 ·tileAVX512
#define ·distanceTileAVX2 ·distanceTileAVX512
#define ·rowLargestAVX2 ·rowLargestAVX512
#define ·standardizeAVX2 ·standardizeAVX512
#define ·rowSquaresAVX2 ·rowSquaresAVX512
#define ·reflectRowsAVX2 ·reflectRowsAVX512
#define ·rotateChainAVX2 ·rotateChainAVX512
#define ·symmetricRowsAVX2 ·symmetricRowsAVX512
#define ·dotAVX2 ·dotAVX512
#define ·axpyAVX2 ·axpyAVX512
#define ·scaleAVX2 ·scaleAVX512
#define ·rotateAVX2 ·rotateAVX512
#define ·quotientsAVX2 ·quotientsAVX512
#define ·decayAVX2 ·decayAVX512
#define ·manhattanAVX2 ·manhattanAVX512

#include "lanes_amd64.h"
#include "product_amd64.h"
#include "distance_amd64.h"
#include "vector_amd64.h"
#include "rows_amd64.h"
#include "symmetric_amd64.h"
#include "similarity_amd64.h"

// Sixteen more registers make room for a taller tile.
TEXT rows8<>(SB), NOSPLIT, $0
	WIDTHS(ROWS8)
