#include "media/colour/conversion.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <thread>

#include "core/error.hpp"
#include "core/thread_pool.hpp"
#include "media/colour/curve.hpp"
#include "media/colour/little_cms.hpp"
#include "media/colour/transfer.hpp"

// A conversion decodes values to linear light, changes the primaries, compresses highlights if necessary, and
// encodes the result. Little CMS would compute six powers for each float pixel, so it is used only for
// profiles that are lookup tables.
namespace cleave {
namespace {

using Rgb = std::array<float, 3>;

/// Decodes a colour space's values to linear light, or encodes linear light to those values.
class TransferConverter {
public:
    enum class Direction : std::uint8_t { Decode, Encode };

    TransferConverter(const ColourSpace& space, Direction direction)
        : decodes_(direction == Direction::Decode), profile_(cms::rgb_profile(space)) {
        if (space.profile.empty()) {
            take_transfer(space.transfer);
        } else if (!cms::is_matrix(profile_)) {
            take_tables();
        } else if (!cms::is_linear(profile_)) {
            take_curves();
        }
    }

    std::array<cmsCIEXYZ, 3> primaries() const { return cms::primaries(profile_); }

    /// Returns the brightest light that the space can hold. Returns nothing for a linear space, which has no
    /// limit.
    std::optional<float> peak() const {
        return curves_.empty() && !tables_ ? std::nullopt : std::optional(static_cast<float>(peak_));
    }

    void apply(std::span<Rgb> colours) const {
        if (tables_) return apply_tables(colours);
        if (curves_.empty()) return;
        if (hlg_gain_ && !decodes_) apply_hlg_gain(colours);
        for (std::size_t c = 0; c < 3; ++c) {
            const FastCurve& curve = curves_[c % curves_.size()];
            for (Rgb& colour : colours) colour[c] = curve(colour[c]);
        }
        if (hlg_gain_ && decodes_) apply_hlg_gain(colours);
    }

private:
    void take_transfer(ColourSpace::Transfer named) {
        using namespace transfer;
        if (named == ColourSpace::Transfer::Srgb) curves_.emplace_back(decodes_ ? from_srgb : to_srgb);
        if (named == ColourSpace::Transfer::Pq) {
            curves_.emplace_back(decodes_ ? from_pq : to_pq);
            peak_ = pq_peak;
        }
        if (named == ColourSpace::Transfer::Hlg) {
            curves_.emplace_back(decodes_ ? from_hlg : to_hlg);
            peak_ = hlg_peak;
            hlg_gain_.emplace([decodes = decodes_](double luminance) {
                if (decodes) return hlg_peak * std::pow(luminance, hlg_gamma - 1);
                return luminance > 0 ? std::pow(luminance / hlg_peak, 1 / hlg_gamma) / luminance : 0;
            });
        }
    }

    void take_curves() {
        for (const cms::ToneCurve& stored : cms::curves(profile_)) {
            curves_.emplace_back(
                [curve = decodes_ ? stored : cms::own(cmsReverseToneCurve(stored.get()))](double value) {
                    return cmsEvalToneCurveFloat(curve.get(), static_cast<float>(value));
                });
        }
    }

    void take_tables() {
        const cms::Profile stored =
            std::exchange(profile_, cms::rgb_profile({ColourSpace::Transfer::Linear}));
        tables_ = cms::transform(decodes_ ? stored : profile_, TYPE_RGB_FLT, decodes_ ? profile_ : stored,
                                 TYPE_RGB_FLT);
        if (!tables_)
            throw Error("the colour profile has no table to convert {} it", decodes_ ? "from" : "to");
    }

    void apply_tables(std::span<Rgb> colours) const {
        for (Rgb& colour : colours)
            if (!std::isnan(colour[0] + colour[1] + colour[2]))
                cmsDoTransform(tables_.get(), &colour, &colour, 1);
    }

    /// Converts between HLG's scene light and display light.
    void apply_hlg_gain(std::span<Rgb> colours) const {
        for (Rgb& colour : colours) {
            const float luminance = 0.2627f * colour[0] + 0.6780f * colour[1] + 0.0593f * colour[2];
            const float gain = (*hlg_gain_)(std::max(luminance, 0.0f));
            for (float& value : colour) value *= gain;
        }
    }

    bool decodes_;
    cms::Profile profile_;           // Supplies the primaries.
    std::vector<FastCurve> curves_;  // Empty, one curve for all channels, or one per channel.
    std::optional<FastCurve> hlg_gain_;
    cms::Transform tables_;
    double peak_ = 1;
};

double determinant(const std::array<cmsCIEXYZ, 3>& columns) {
    const auto& [a, b, c] = columns;
    return a.X * (b.Y * c.Z - b.Z * c.Y) - a.Y * (b.X * c.Z - b.Z * c.X) + a.Z * (b.X * c.Y - b.Y * c.X);
}

/// Returns the rows of the matrix that converts between two sets of primaries, using Cramer's rule. Returns
/// nothing if the primaries differ only by the rounding in profiles.
std::optional<std::array<Rgb, 3>> change_of_primaries(const std::array<cmsCIEXYZ, 3>& from,
                                                      const std::array<cmsCIEXYZ, 3>& to) {
    std::array<Rgb, 3> rows{};
    bool differs = false;
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            auto replaced = to;
            replaced[row] = from[column];
            rows[row][column] = static_cast<float>(determinant(replaced) / determinant(to));
            differs = differs || std::abs(rows[row][column] - (row == column ? 1.0f : 0.0f)) > 5e-4f;
        }
    }
    return differs ? std::optional(rows) : std::nullopt;
}

/// Converts pixels from one colour space to another. Threads may share it.
class ColourConversion {
public:
    ColourConversion(const ColourSpace& from, const ColourSpace& to)
        : decoder_(from, TransferConverter::Direction::Decode),
          encoder_(to, TransferConverter::Direction::Encode),
          matrix_(change_of_primaries(decoder_.primaries(), encoder_.primaries())) {}

    /// Converts pixels in batches that are small enough to stay in the CPU cache through every step.
    void apply(std::span<float> values, std::size_t channels) const {
        std::array<Rgb, 1024> run;
        for (; !values.empty(); values = values.subspan(std::min(values.size(), run.size() * channels))) {
            const std::size_t count = std::min(run.size(), values.size() / channels);
            for (std::size_t i = 0; i < count; ++i) {
                const float* pixel = &values[i * channels];
                run[i] = channels == 1 ? Rgb{*pixel, *pixel, *pixel} : Rgb{pixel[0], pixel[1], pixel[2]};
            }
            convert({run.data(), count});
            for (std::size_t i = 0; i < count; ++i) {
                if (channels == 1) values[i] = run[i][1];
                if (channels == 4) std::ranges::copy(run[i], &values[4 * i]);
            }
        }
    }

private:
    void convert(std::span<Rgb> colours) const {
        decoder_.apply(colours);
        if (matrix_) change_primaries(colours);
        const std::optional<float> peak = encoder_.peak();
        if (peak == 1.0f && decoder_.peak() > 1.0f) compress_highlights(colours, *decoder_.peak());
        if (peak) clamp_to(*peak, colours);
        encoder_.apply(colours);
        if (peak) clamp_to(1, colours);
    }

    void change_primaries(std::span<Rgb> colours) const {
        constexpr float largest = 1e37f;  // Clamping avoids infinity minus infinity, which is NaN.
        const std::array<Rgb, 3> rows = *matrix_;
        for (Rgb& colour : colours) {
            Rgb old = colour;
            for (float& value : old) value = std::clamp(value, -largest, largest);
            for (std::size_t c = 0; c < 3; ++c)
                colour[c] = rows[c][0] * old[0] + rows[c][1] * old[1] + rows[c][2] * old[2];
        }
    }

    /// The brightest channel sets one gain for all three, which preserves the hue.
    static void compress_highlights(std::span<Rgb> colours, float peak) {
        for (Rgb& colour : colours) {
            const float gain = transfer::highlight_gain(std::max({colour[0], colour[1], colour[2]}), peak);
            for (float& value : colour) value *= gain;
        }
    }

    static void clamp_to(float most, std::span<Rgb> colours) {
        for (Rgb& colour : colours)
            for (float& value : colour) value = std::clamp(value, 0.0f, most);
    }

    TransferConverter decoder_, encoder_;
    std::optional<std::array<Rgb, 3>> matrix_;
};

}  // namespace

void convert_colour(Image& image, const ColourSpace& from, const ColourSpace& to) {
    if (from == to) return;
    const ColourConversion conversion(from, to);
    constexpr std::size_t worth_a_thread = 1 << 17;
    const std::size_t channels = image.channels, threads = std::max(1U, std::thread::hardware_concurrency());
    const std::size_t share = channels * std::max(worth_a_thread, image.size.area() / threads + 1);
    std::span<float> rest = image.values;
    ThreadPool pool;
    std::vector<Task<void>> others;
    for (; rest.size() > share; rest = rest.subspan(share))
        others.push_back(pool.submit([&, part = rest.first(share)] { conversion.apply(part, channels); }));
    conversion.apply(rest, channels);
    for (Task<void>& other : others) other.take();
}

}  // namespace cleave
