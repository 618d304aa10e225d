/* What Cython cannot say: unaligned loads, vectors, wide multiplication, and CRCs in hardware. */
#ifndef BEAMGAUGE_MACHINE_H
#define BEAMGAUGE_MACHINE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "beamgauge needs a little-endian machine"
#endif

static inline uint64_t load64(const void *at) { uint64_t word; memcpy(&word, at, 8); return word; }
static inline uint32_t load32(const void *at) { uint32_t word; memcpy(&word, at, 4); return word; }

#define trailing_zeros __builtin_ctzll
#define leading_zeros __builtin_clzll
#define prefetch __builtin_prefetch

/* Two doubles to an instruction, which every 64-bit processor can do. */
typedef double Pair __attribute__((vector_size(16)));
typedef int64_t PairMask __attribute__((vector_size(16)));
static inline Pair pair(double a, double b) { return (Pair){a, b}; }
static inline double half(Pair both, int which) { return both[which]; }
static inline Pair either(PairMask mask, Pair a, Pair b) {
    return (Pair)((mask & (PairMask)a) | (~mask & (PairMask)b));
}
#if defined(__SSE2__) && !defined(BEAMGAUGE_PORTABLE)
#include <emmintrin.h>
#define lesser _mm_min_pd
#define greater _mm_max_pd
#else
static inline Pair lesser(Pair a, Pair b) { return either((PairMask)(a < b), a, b); }
static inline Pair greater(Pair a, Pair b) { return either((PairMask)(a > b), a, b); }
#endif
static inline Pair one_if_zero(Pair a) { return either((PairMask)(a == 0), pair(1, 1), (Pair){0}); }

/* The two halves of a 128-bit product, combined by exclusive or. */
static inline uint64_t fold(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

#if !defined(BEAMGAUGE_PORTABLE) && defined(__x86_64__)
#include <nmmintrin.h>
#define CRC_TARGET __attribute__((target("sse4.2")))
#define has_crc_instruction() __builtin_cpu_supports("sse4.2")
#define crc_word _mm_crc32_u64
#define crc_byte _mm_crc32_u8
#elif !defined(BEAMGAUGE_PORTABLE) && defined(__ARM_FEATURE_CRC32)
#include <arm_acle.h>
#define CRC_TARGET
#define has_crc_instruction() 1
#define crc_word __crc32cd
#define crc_byte __crc32cb
#else
#define CRC_TARGET
#define has_crc_instruction() 0
#define crc_word(crc, word) (crc)
#define crc_byte(crc, byte) (crc)
#endif

CRC_TARGET static inline uint32_t crc_by_instruction(const uint8_t *at, size_t size) {
    uint64_t crc = 0xFFFFFFFF;
    for (; size >= 8; at += 8, size -= 8) crc = crc_word(crc, load64(at));
    for (; size; at++, size--) crc = crc_byte((uint32_t)crc, *at);
    return ~(uint32_t)crc;
}

#endif
