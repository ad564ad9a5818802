/* One fold's entries in span_kernels.c. */

/* Whether the fold is one word, which is also a term that changes nothing when it holds the identity. */
enum {
    F(PADS) = WORDS == 1 && RDX_PASTE(RDX_FOLD, KIND) != RDX_FOLD_NORM &&
              (!HAS_NAN || RDX_PASTE(RDX_FOLD, KIND) == RDX_FOLD_SUM)
};

/* Reads whole groups, at least one. */
RDX_INLINE F(state) F(padded)(const T(term) * terms, size_t count)
{
    typedef uint64_t group __attribute__((vector_size(16)));
    enum { VECTORS = GROUP * sizeof(T(term)) / sizeof(group), MOST = RDX_LANES * sizeof(T(term)) };
    static const unsigned char ramp[2 * MOST] = {[0 ... MOST - 1] = 0xff};
    const unsigned char *keep = ramp + MOST - count * sizeof *terms;
    const T(term) *end = terms + count;
    F(state) s = F(identity)();
    group filler;
    for (size_t at = 0; at < sizeof filler; at += sizeof s.w0)
        memcpy((char *)&filler + at, &s.w0, sizeof s.w0);
    do {
        union {
            group vector[VECTORS];
            T(term) term[GROUP];
        } row;
        _Pragma("GCC unroll 8") for (size_t v = 0; v < VECTORS; v++, keep += sizeof(group))
        {
            group bits, mask;
            memcpy(&bits, (const char *)terms + v * sizeof bits, sizeof bits);
            memcpy(&mask, keep, sizeof mask);
            row.vector[v] = (bits & mask) | (filler & ~mask);
        }
        _Pragma("GCC unroll 8") for (size_t i = 0; i < GROUP; i++) s = F(step)(s, row.term[i], 0);
    } while ((terms += GROUP) < end);
    return s;
}

RDX_INLINE F(state) F(in_order)(const T(term) * terms, size_t count, bool skip_nan)
{
    F(state) s = F(identity)();
    for (size_t i = 0; i < count; i++)
        if (!skip_nan || !T(is_nan)(terms[i]))
            s = F(step)(s, terms[i], i);
    return s;
}

/* Segments of one length go side by side, to share the loop and overlap their steps. Returns how many did. */
RDX_INLINE unsigned F(abreast)(const T(term) * terms, size_t term_count, size_t length,
                               struct rdx_state *restrict states)
{
    unsigned done = 0;
    for (; term_count >= ABREAST * length; term_count -= ABREAST * length, done += ABREAST) {
        F(state) s[ABREAST];
        _Pragma("GCC unroll 8") for (size_t l = 0; l < ABREAST; l++) s[l] = F(identity)();
        for (size_t i = 0; i < length; i++)
            _Pragma("GCC unroll 8") for (size_t l = 0; l < ABREAST; l++) s[l] =
                F(step)(s[l], terms[l * length + i], i);
        _Pragma("GCC unroll 8") for (size_t l = 0; l < ABREAST; l++) F(pack)(&states[done + l], s[l]);
        terms += ABREAST * length;
    }
    return done;
}

RDX_INLINE unsigned F(any_span)(const struct rdx_segment_span *given, bool skip_nan,
                                struct rdx_state *restrict states)
{
    const struct rdx_segment_span span = *given;
    const uint64_t origin = span.bounds[0];
    unsigned done = WORDS == 1 && !skip_nan && span.length
                        ? F(abreast)(span.terms, span.term_count, span.length, states)
                        : 0;
    for (uint64_t begin = span.bounds[done] - origin, end;
         done < span.count && (end = span.bounds[done + 1] - origin) <= span.term_count;
         done++, begin = end) {
        const T(term) *terms = (const T(term) *)span.terms + begin;
        if (end - begin > RDX_LANES)
            span.tile(terms, (unsigned)(end - begin), 0, &states[done]);
        else if (F(PADS) && !skip_nan && end + GROUP <= span.term_count)
            F(pack)(&states[done], F(padded)(terms, end - begin));
        else
            F(pack)(&states[done], F(in_order)(terms, end - begin, skip_nan));
    }
    return done;
}

static unsigned F(span)(const struct rdx_segment_span *span, struct rdx_state *restrict states)
{
    return F(any_span)(span, false, states);
}

static unsigned F(span_skipping)(const struct rdx_segment_span *span, struct rdx_state *restrict states)
{
    return HAS_NAN ? F(any_span)(span, true, states) : F(span)(span, states);
}
