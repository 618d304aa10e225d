/* Finding a few marks in text, many bytes at a time. */
#ifndef BEAMGAUGE_SCANNING_H
#define BEAMGAUGE_SCANNING_H

#include <stdint.h>

/* Bit i says whether byte i of 16 is one of the three marks, or is at most `low`. */
#if defined(__SSE2__) && !defined(BEAMGAUGE_PORTABLE)
#include <emmintrin.h>
static inline uint64_t marks_in_16(const uint8_t *at, uint8_t a, uint8_t b, uint8_t c, uint8_t low) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)at);
    __m128i found = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8((char)low)), bytes);
    found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)a)));
    found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)b)));
    found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8((char)c)));
    return (uint64_t)_mm_movemask_epi8(found);
}
#else
#include <string.h>
typedef uint8_t Sixteen __attribute__((vector_size(16)));
static inline uint64_t marks_in_16(const uint8_t *at, uint8_t a, uint8_t b, uint8_t c, uint8_t low) {
    const uint64_t ones = 0x0101010101010101ULL, gather = 0x0102040810204080ULL;
    Sixteen bytes;
    uint64_t halves[2];
    memcpy(&bytes, at, 16);
    bytes = (Sixteen)((bytes == a) | (bytes == b) | (bytes == c) | (bytes <= low));
    memcpy(halves, &bytes, 16);
    return ((halves[0] & ones) * gather >> 56) | ((halves[1] & ones) * gather >> 56) << 8;
}
#endif

/* All those that a double holds exactly. */
static const double POWERS_OF_TEN[23] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

#endif
