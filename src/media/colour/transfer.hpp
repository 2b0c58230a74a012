#pragma once

#include <algorithm>
#include <cmath>

// The transfer functions of sRGB and BT.2100 (HLG and PQ). Each converts between a signal in 0..1 and linear
// light, in which paper white is 1.
namespace cleave::transfer {

inline constexpr double white_nits = 203, hlg_peak = 1000 / white_nits, pq_peak = 10000 / white_nits;

/// An HLG display raises the scene's luminance to this power.
inline constexpr double hlg_gamma = 1.2;

inline constexpr double hlg_a = 0.17883277, hlg_b = 0.28466892, hlg_c = 0.55991073;
inline constexpr double pq_m1 = 2610.0 / 16384, pq_m2 = 2523.0 / 32, pq_c1 = 3424.0 / 4096,
                        pq_c2 = 2413.0 / 128, pq_c3 = 2392.0 / 128;

inline double from_srgb(double signal) {
    return signal <= 0.04045 ? signal / 12.92 : std::pow((signal + 0.055) / 1.055, 2.4);
}

inline double to_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

/// The HLG functions work with scene light, from 0 to 1.
inline double from_hlg(double signal) {
    return signal <= 0.5 ? signal * signal / 3
                         : (std::exp((std::min(signal, 1.0) - hlg_c) / hlg_a) + hlg_b) / 12;
}

inline double to_hlg(double scene) {
    return scene <= 1.0 / 12 ? std::sqrt(3 * scene) : hlg_a * std::log(12 * scene - hlg_b) + hlg_c;
}

inline double from_pq(double signal) {
    const double root = std::pow(std::min(signal, 1.0), 1 / pq_m2);
    return pq_peak * std::pow(std::max(root - pq_c1, 0.0) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
}

inline double to_pq(double light) {
    const double power = std::pow(std::min(light / pq_peak, 1.0), pq_m1);
    return std::pow((pq_c1 + pq_c2 * power) / (1 + pq_c3 * power), pq_m2);
}

/// Returns the factor that maps light up to `peak` into 0..1. Shadows and faces are below the knee and stay
/// unchanged. Above the knee, Reinhard's curve applies, which puts white at 90% of the sRGB signal.
inline float highlight_gain(float light, float peak) {
    constexpr float knee = 0.6f, headroom = 1 - knee;
    if (!(light > knee)) return 1;
    const float excess = (std::min(light, peak) - knee) / headroom, most = (peak - knee) / headroom;
    return (knee + headroom * excess * (1 + excess / (most * most)) / (1 + excess)) / light;
}

}  // namespace cleave::transfer
