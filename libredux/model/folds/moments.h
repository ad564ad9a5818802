/* Mean and variance: the count, a centre near the mean, and the sums of the deviations from that centre and
 * of their squares. A step needs no division, because it keeps the first term as the centre; combining moves
 * the centre to the mean. So take at most a few dozen steps between combinations. */
#define KIND MOMENTS
#define WORDS 4
#define WORD0 double
#define WORD1 double
#define WORD2 double
#define WORD3 double
#include "begin.h"

RDX_INLINE F(state) F(identity)(void)
{
    return (F(state)){0};
}

RDX_INLINE F(state) F(step)(F(state) s, double t, uint64_t position)
{
    (void)position;
    const double centre = s.w0 == 0 ? t : s.w1, deviation = t - centre;
    return (F(state)){s.w0 + 1, centre, s.w2 + deviation, s.w3 + deviation * deviation};
}

RDX_INLINE F(state) F(recentre)(F(state) s, double centre)
{
    const double shift = s.w1 - centre, deviations = s.w2 + s.w0 * shift;
    return (F(state)){s.w0, centre, deviations, s.w3 + shift * (s.w2 + deviations)};
}

RDX_INLINE F(state) F(choose)(bool first, F(state) a, F(state) b)
{
    return (F(state)){first ? a.w0 : b.w0, first ? a.w1 : b.w1, first ? a.w2 : b.w2, first ? a.w3 : b.w3};
}

RDX_INLINE F(state) F(combine)(F(state) a, F(state) b)
{
    const double count = a.w0 + b.w0;
    const double centre = a.w1 + (a.w2 + b.w2 + b.w0 * (b.w1 - a.w1)) / count;
    const F(state) left = F(recentre)(a, centre), right = F(recentre)(b, centre);
    const F(state) both = {count, centre, left.w2 + right.w2, left.w3 + right.w3};
    return F(choose)(b.w0 == 0, a, F(choose)(a.w0 == 0, b, both));
}

#include "end.h"
