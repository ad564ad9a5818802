/* Written by include/libm_constants.py. Edit that instead. */
/* clang-format off */

#define redux_m_ln2 (6.9314718055994529e-01)
#define redux_m_ln2_lo (2.3190468138462996e-17)
#define redux_m_log2_e (1.4426950408889634e+00)
#define redux_m_log2_e_lo (2.0355273740931033e-17)
#define redux_m_log10_2 (3.0102999566398120e-01)
#define redux_m_log10_2_lo (-2.8037281277851704e-18)
#define redux_m_log10_e (4.3429448190325182e-01)
#define redux_m_log10_e_lo (1.0983196502167651e-17)
#define redux_m_two_thirds (6.6666666666666663e-01)
#define redux_m_two_thirds_lo (3.7007434154171883e-17)
#define redux_m_half_pi (1.5707963267948966e+00)
#define redux_m_half_pi_lo (6.1232339957367660e-17)
#define redux_m_half_pi_least (-1.4973849048591698e-33)
#define redux_m_two_over_pi (6.3661977236758138e-01)
#define redux_m_erf_0 (1.1283791670955126e+00)
#define redux_m_erf_0_lo (1.5335459613165881e-17)
#define redux_m_erf_1 (-3.7612638903183754e-01)

/* e^x = 1 + x + x^2 P(x), to 2^-57.6. */
REDUX_INLINE double redux_m_exp_series(double x)
{
    double q = 2.5028729317919366e-08, p = 2.7631421686007060e-07;
    q = redux_fma(q, x * x, 2.7557494819678554e-06);
    p = redux_fma(p, x * x, 2.4801489450879710e-05);
    q = redux_fma(q, x * x, 1.9841269610495547e-04);
    p = redux_fma(p, x * x, 1.3888888947630991e-03);
    q = redux_fma(q, x * x, 8.3333333334455872e-03);
    p = redux_fma(p, x * x, 4.1666666666512191e-02);
    p = redux_fma(q, x, p);
    p = redux_fma(p, x, 1.6666666666666491e-01);
    return redux_fma(p, x, 5.0000000000000133e-01);
}

/* 2^x = 1 + x P(x), to 2^-57.3. */
REDUX_INLINE double redux_m_exp2_series(double x)
{
    double q = 4.4499554775395611e-10, p = 7.0738260463033581e-09;
    q = redux_fma(q, x * x, 1.0178086773687693e-07);
    p = redux_fma(p, x * x, 1.3215435001110848e-06);
    q = redux_fma(q, x * x, 1.5252733805508415e-05);
    p = redux_fma(p, x * x, 1.5403530457765014e-04);
    q = redux_fma(q, x * x, 1.3333558146380658e-03);
    p = redux_fma(p, x * x, 9.6181291075934979e-03);
    q = redux_fma(q, x * x, 5.5504108664822263e-02);
    p = redux_fma(p, x * x, 2.4022650695910133e-01);
    p = redux_fma(q, x, p);
    return redux_fma(p, x, 6.9314718055994529e-01);
}

/* e^x = 1 + x + x^2/2 + x^3 P(x), to 2^-61.7. */
REDUX_INLINE double redux_m_expm1_series(double x)
{
    double q = 2.0919494996596841e-09, p = 2.5109169541356204e-08;
    q = redux_fma(q, x * x, 2.7557259219706100e-07);
    p = redux_fma(p, x * x, 2.7557243807518892e-06);
    q = redux_fma(q, x * x, 2.4801587340607243e-05);
    p = redux_fma(p, x * x, 1.9841269886554226e-04);
    q = redux_fma(q, x * x, 1.3888888888877447e-03);
    p = redux_fma(p, x * x, 8.3333333333214452e-03);
    p = redux_fma(q, x, p);
    p = redux_fma(p, x, 4.1666666666666678e-02);
    return redux_fma(p, x, 1.6666666666666677e-01);
}

/* 2 atanh s = 2s + s^3 P(s^2), to 2^-59.4. */
REDUX_INLINE double redux_m_log_series(double x)
{
    double q = 1.4798097492530005e-01, p = 1.5313830114407440e-01;
    q = redux_fma(q, x * x, 1.8183573286879562e-01);
    p = redux_fma(p, x * x, 2.2222198390589470e-01);
    q = redux_fma(q, x * x, 2.8571428744323701e-01);
    p = redux_fma(p, x * x, 3.9999999999404789e-01);
    p = redux_fma(q, x, p);
    return redux_fma(p, x, 6.6666666666667362e-01);
}

/* 2 atanh s = 2s + 2s^3/3 + s^5 P(s^2), to 2^-66.1. */
REDUX_INLINE double redux_m_pow_series(double x)
{
    double q = 1.3201641435850228e-01, p = 1.3256209432073901e-01;
    q = redux_fma(q, x * x, 1.5386785348910681e-01);
    p = redux_fma(p, x * x, 1.8181783707064905e-01);
    q = redux_fma(q, x * x, 2.2222222528239158e-01);
    p = redux_fma(p, x * x, 2.8571428570047069e-01);
    p = redux_fma(q, x, p);
    return redux_fma(p, x, 4.0000000000002384e-01);
}

/* sin r = r + r^3 P(r^2), to 2^-57.9. */
REDUX_INLINE double redux_m_sin_series(double x)
{
    double p = 1.5896161598173525e-10;
    p = redux_fma(p, x, -2.5050746029377719e-08);
    p = redux_fma(p, x, 2.7557313604824759e-06);
    p = redux_fma(p, x, -1.9841269829515854e-04);
    p = redux_fma(p, x, 8.3333333333219690e-03);
    return redux_fma(p, x, -1.6666666666666630e-01);
}

/* The same, more closely, to 2^-62.9. */
REDUX_INLINE double redux_m_tan_series(double x)
{
    double q = -7.4799327560964110e-13, p = 1.6056147185796723e-10;
    q = redux_fma(q, x * x, -2.5052085167309179e-08);
    p = redux_fma(p, x * x, 2.7557319126254490e-06);
    q = redux_fma(q, x * x, -1.9841269841051776e-04);
    p = redux_fma(p, x * x, 8.3333333333330973e-03);
    p = redux_fma(q, x, p);
    return redux_fma(p, x, -1.6666666666666666e-01);
}

/* cos r = 1 - r^2/2 + r^4 P(r^2), to 2^-64.1. */
REDUX_INLINE double redux_m_cos_series(double x)
{
    double p = -1.1359069095650775e-11;
    p = redux_fma(p, x, 2.0875711237035487e-09);
    p = redux_fma(p, x, -2.7557314255854643e-07);
    p = redux_fma(p, x, 2.4801587289112604e-05);
    p = redux_fma(p, x, -1.3888888888873455e-03);
    return redux_fma(p, x, 4.1666666666666595e-02);
}

/* atan q = q + q^3 P(q^2), to 2^-61.8. */
REDUX_INLINE double redux_m_atan_series(double x)
{
    double q = -8.3250651456617236e-03, p = 2.3587406024428680e-02;
    q = redux_fma(q, x * x, -3.7068883058935596e-02);
    p = redux_fma(p, x * x, 4.5873043809530369e-02);
    q = redux_fma(q, x * x, -5.2294173894513178e-02);
    p = redux_fma(p, x * x, 5.8776953091279609e-02);
    q = redux_fma(q, x * x, -6.6662090845141256e-02);
    p = redux_fma(p, x * x, 7.6922761884970783e-02);
    q = redux_fma(q, x * x, -9.0909076155968840e-02);
    p = redux_fma(p, x * x, 1.1111111066428682e-01);
    q = redux_fma(q, x * x, -1.4285714284910192e-01);
    p = redux_fma(p, x * x, 1.9999999999992635e-01);
    p = redux_fma(q, x, p);
    return redux_fma(p, x, -3.3333333333333309e-01);
}

/* erf x = x (erf_0 + erf_1 x^2 + x^4 P(x^2)), to 2^-61.8. */
REDUX_INLINE double redux_m_erf_series(double x)
{
    double q = 6.0293869921578189e-11, p = -1.1417559318381561e-09;
    q = redux_fma(q, x * x, 1.4671935511293874e-08);
    p = redux_fma(p, x * x, -1.6352221861718327e-07);
    q = redux_fma(q, x * x, 1.6461191698987345e-06);
    p = redux_fma(p, x * x, -1.4925608010073018e-05);
    q = redux_fma(q, x * x, 1.2055331683486213e-04);
    p = redux_fma(p, x * x, -8.5483269979305275e-04);
    q = redux_fma(q, x * x, 5.2239776251472138e-03);
    p = redux_fma(p, x * x, -2.6866170645114984e-02);
    p = redux_fma(q, x, p);
    return redux_fma(p, x, 1.1283791670955114e-01);
}

/* -log erfc x = x^2 + P(x - 1), to 2^-59.0. */
REDUX_INLINE double redux_m_erfc_series(double x)
{
    double q = 1.8842740858762269e-13, p = -5.8035883131423867e-12;
    q = redux_fma(q, x * x, 8.3474382456463123e-11);
    p = redux_fma(p, x * x, -7.4532795258806442e-10);
    q = redux_fma(q, x * x, 4.6122009230532471e-09);
    p = redux_fma(p, x * x, -2.0676942546980828e-08);
    q = redux_fma(q, x * x, 6.6006647384732761e-08);
    p = redux_fma(p, x * x, -1.2286558842277823e-07);
    q = redux_fma(q, x * x, -1.0823787439909735e-07);
    p = redux_fma(p, x * x, 2.0239329841862388e-06);
    q = redux_fma(q, x * x, -9.5809686741255005e-06);
    p = redux_fma(p, x * x, 2.7142878737671809e-05);
    q = redux_fma(q, x * x, -2.6270955723619654e-05);
    p = redux_fma(p, x * x, -2.3732459140405999e-04);
    q = redux_fma(q, x * x, 1.9779030119514850e-03);
    p = redux_fma(p, x * x, -1.0033825435612124e-02);
    q = redux_fma(q, x * x, 4.1561098046913027e-02);
    p = redux_fma(p, x * x, -1.5689274364154976e-01);
    p = redux_fma(q, x, p);
    p = redux_fma(p, x, 6.3896751423479248e-01);
    return redux_fma(p, x, 8.4960550993324824e-01);
}

/* 1 / cbrt x = P(x), roughly, to 2^-7.9. */
REDUX_INLINE double redux_m_cbrt_series(double x)
{
    double p = -4.5817852687492552e-03;
    p = redux_fma(p, x, 6.2527413771727020e-02);
    p = redux_fma(p, x, -3.3780717123727427e-01);
    p = redux_fma(p, x, 9.2693413665418345e-01);
    p = redux_fma(p, x, -1.4168223514110529e+00);
    return redux_fma(p, x, 1.7696187491609201e+00);
}

#define redux_m_ln2f (6.93147182e-01f)
#define redux_m_ln2_lof (-1.90465421e-09f)
#define redux_m_log2_ef (1.44269502e+00f)
#define redux_m_log2_e_lof (1.92596303e-08f)
#define redux_m_log10_2f (3.01030010e-01f)
#define redux_m_log10_2_lof (-1.43209888e-08f)
#define redux_m_log10_ef (4.34294492e-01f)
#define redux_m_log10_e_lof (-1.01030500e-08f)
#define redux_m_two_thirdsf (6.66666687e-01f)
#define redux_m_two_thirds_lof (-1.98682155e-08f)
#define redux_m_half_pif (1.57079637e+00f)
#define redux_m_half_pi_lof (-4.37113883e-08f)
#define redux_m_half_pi_leastf (-1.71512451e-15f)
#define redux_m_two_over_pif (6.36619747e-01f)
#define redux_m_erf_0f (1.12837923e+00f)
#define redux_m_erf_0_lof (-5.86353828e-08f)
#define redux_m_erf_1f (-3.76126379e-01f)

/* e^x = 1 + x + x^2 P(x), to 2^-28.0. */
REDUX_INLINE float redux_m_exp_seriesf(float x)
{
    float p = 1.37450406e-03f;
    p = redux_fmaf(p, x, 8.36895127e-03f);
    p = redux_fmaf(p, x, 4.16696519e-02f);
    p = redux_fmaf(p, x, 1.66665182e-01f);
    return redux_fmaf(p, x, 4.99999881e-01f);
}

/* 2^x = 1 + x P(x), to 2^-28.1. */
REDUX_INLINE float redux_m_exp2_seriesf(float x)
{
    float p = 1.52380060e-04f;
    p = redux_fmaf(p, x, 1.33911369e-03f);
    p = redux_fmaf(p, x, 9.61884111e-03f);
    p = redux_fmaf(p, x, 5.55035919e-02f);
    p = redux_fmaf(p, x, 2.40226448e-01f);
    return redux_fmaf(p, x, 6.93147182e-01f);
}

/* e^x = 1 + x + x^2/2 + x^3 P(x), to 2^-31.0. */
REDUX_INLINE float redux_m_expm1_seriesf(float x)
{
    float p = 1.99584712e-04f;
    p = redux_fmaf(p, x, 1.39336975e-03f);
    p = redux_fmaf(p, x, 8.33319221e-03f);
    p = redux_fmaf(p, x, 4.16664779e-02f);
    return redux_fmaf(p, x, 1.66666672e-01f);
}

/* 2 atanh s = 2s + s^3 P(s^2), to 2^-30.2. */
REDUX_INLINE float redux_m_log_seriesf(float x)
{
    float p = 2.98709780e-01f;
    p = redux_fmaf(p, x, 3.99775803e-01f);
    return redux_fmaf(p, x, 6.66667759e-01f);
}

/* log(1 + f) = f + f^2 P(f), to 2^-27.7. */
REDUX_INLINE float redux_m_log1p_seriesf(float x)
{
    float q = -7.48363212e-02f, p = 1.28309056e-01f;
    q = redux_fmaf(q, x * x, -1.32638067e-01f);
    p = redux_fmaf(p, x * x, 1.41949773e-01f);
    q = redux_fmaf(q, x * x, -1.66080996e-01f);
    p = redux_fmaf(p, x * x, 2.00012490e-01f);
    q = redux_fmaf(q, x * x, -2.50016034e-01f);
    p = redux_fmaf(p, x * x, 3.33333373e-01f);
    p = redux_fmaf(q, x, p);
    return redux_fmaf(p, x, -4.99999881e-01f);
}

/* 2 atanh s = 2s + 2s^3/3 + s^5 P(s^2), to 2^-36.7. */
REDUX_INLINE float redux_m_pow_seriesf(float x)
{
    float p = 2.34249726e-01f;
    p = redux_fmaf(p, x, 2.85468340e-01f);
    return redux_fmaf(p, x, 4.00001556e-01f);
}

/* sin r = r + r^3 P(r^2), to 2^-27.9. */
REDUX_INLINE float redux_m_sin_seriesf(float x)
{
    float p = -1.95083849e-04f;
    p = redux_fmaf(p, x, 8.33210908e-03f);
    return redux_fmaf(p, x, -1.66666538e-01f);
}

/* The same, more closely, to 2^-32.3. */
REDUX_INLINE float redux_m_tan_seriesf(float x)
{
    float p = 2.79903543e-06f;
    p = redux_fmaf(p, x, -1.98498354e-04f);
    p = redux_fmaf(p, x, 8.33337195e-03f);
    return redux_fmaf(p, x, -1.66666672e-01f);
}

/* cos r = 1 - r^2/2 + r^4 P(r^2), to 2^-33.1. */
REDUX_INLINE float redux_m_cos_seriesf(float x)
{
    float p = 2.44306739e-05f;
    p = redux_fmaf(p, x, -1.38873013e-03f);
    return redux_fmaf(p, x, 4.16666456e-02f);
}

/* atan q = q + q^3 P(q^2), to 2^-31.4. */
REDUX_INLINE float redux_m_atan_seriesf(float x)
{
    float p = 3.83628644e-02f;
    p = redux_fmaf(p, x, -7.95596689e-02f);
    p = redux_fmaf(p, x, 1.09327018e-01f);
    p = redux_fmaf(p, x, -1.42709434e-01f);
    p = redux_fmaf(p, x, 1.99994192e-01f);
    return redux_fmaf(p, x, -3.33333254e-01f);
}

/* erf x = x (erf_0 + erf_1 x^2 + x^4 P(x^2)), to 2^-28.9. */
REDUX_INLINE float redux_m_erf_seriesf(float x)
{
    float p = 8.09192425e-05f;
    p = redux_fmaf(p, x, -8.08475539e-04f);
    p = redux_fmaf(p, x, 5.19718137e-03f);
    p = redux_fmaf(p, x, -2.68587321e-02f);
    return redux_fmaf(p, x, 1.12837113e-01f);
}

/* -log erfc x = x^2 + P(x - 1), to 2^-29.4. */
REDUX_INLINE float redux_m_erfc_seriesf(float x)
{
    float q = 2.44587136e-05f, p = -3.04386514e-04f;
    q = redux_fmaf(q, x * x, 2.04233732e-03f);
    p = redux_fmaf(p, x * x, -1.00764642e-02f);
    q = redux_fmaf(q, x * x, 4.15784828e-02f);
    p = redux_fmaf(p, x * x, -1.56896532e-01f);
    p = redux_fmaf(q, x, p);
    p = redux_fmaf(p, x, 6.38967872e-01f);
    return redux_fmaf(p, x, 8.49605501e-01f);
}

/* 1 / cbrt x = P(x), roughly, to 2^-7.9. */
REDUX_INLINE float redux_m_cbrt_seriesf(float x)
{
    float p = -4.58178297e-03f;
    p = redux_fmaf(p, x, 6.25273958e-02f);
    p = redux_fmaf(p, x, -3.37807119e-01f);
    p = redux_fmaf(p, x, 9.26934063e-01f);
    p = redux_fmaf(p, x, -1.41682231e+00f);
    return redux_fmaf(p, x, 1.76961875e+00f);
}

/* The bits of 2/pi, after one word for its whole part. */
#define REDUX_TWO_OVER_PI_BITS \
    0x0000000000000000u, 0xa2f9836e4e441529u, 0xfc2757d1f534ddc0u, 0xdb6295993c439041u, \
    0xfe5163abdebbc561u, 0xb7246e3a424dd2e0u, 0x06492eea09d1921cu, 0xfe1deb1cb129a73eu, \
    0xe88235f52ebb4484u, 0xe99c7026b45f7e41u, 0x3991d639835339f4u, 0x9c845f8bbdf9283bu, \
    0x1ff897ffde05980fu, 0xef2f118b5a0a6d1fu, 0x6d367ecf27cb09b7u, 0x4f463f669e5fea2du, \
    0x7527bac7ebe5f17bu, 0x3d0739f78a5292eau, 0x6bfb5fb11f8d5d08u, 0x56033046fc7b6babu
