#include "runtime/probe_recorder.hpp"

#include <half.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace cleave {
namespace {

constexpr std::size_t max_rows_in_batch = 1024;

std::uint16_t first_word(const std::array<std::byte, 4>& bytes) {
    return std::bit_cast<std::array<std::uint16_t, 2>>(bytes)[0];
}

}  // namespace

// This is the only function that knows how a picture's numbers are laid out and encoded.
ProbeRecorder::StoredNumber ProbeRecorder::locate(const BufferLayout& layout, int x, int y, int channel) {
    const std::size_t bytes = layout.bytes_per_pixel() / channels_of(layout.format);
    const auto [row_step, pixel_step, channel_step] = layout.steps();
    const int in_row = x * pixel_step + channel * channel_step;
    const std::size_t offset = bytes * (static_cast<std::size_t>(y) * row_step + in_row);
    const bool is_whole = is_integer_format(layout.format);
    if (bytes == 1 && is_whole)
        return {offset, 1, [](const Slot& slot) -> double { return std::to_integer<int>(slot[0]); }};
    if (bytes == 1)
        return {offset, 1, [](const Slot& slot) -> double {
                    return static_cast<float>(std::to_integer<int>(slot[0])) / 255;
                }};
    if (layout.precision == Precision::Half)
        return {offset, 2, [](const Slot& slot) -> double { return imath_half_to_float(first_word(slot)); }};
    if (bytes == 2 && is_whole)
        return {offset, 2, [](const Slot& slot) -> double { return first_word(slot); }};
    if (bytes == 2)
        return {offset, 2,
                [](const Slot& slot) -> double { return static_cast<float>(first_word(slot)) / 65535; }};
    if (layout.format == Format::Int)
        return {offset, 4, [](const Slot& slot) -> double { return std::bit_cast<std::int32_t>(slot); },
                false};
    if (layout.format == Format::Uint)
        return {offset, 4, [](const Slot& slot) -> double { return std::bit_cast<std::uint32_t>(slot); },
                false};
    return {offset, 4, [](const Slot& slot) -> double { return std::bit_cast<float>(slot); }};
}

ProbeRecorder::ProbeRecorder(const Executor& executor, std::shared_ptr<Simulation> simulation,
                             std::vector<Source> sources, std::vector<Place> places)
    : executor_(executor),
      simulation_(std::move(simulation)),
      sources_(std::move(sources)),
      places_(std::move(places)),
      gathered_(executor.context(), CL_MEM_READ_WRITE, max_rows_in_batch * places_.size() * sizeof(Slot)) {
    for (const Place& place : places_) {
        const Source& source = sources_[place.source];
        const BufferLayout& layout =
            source.run ? source.run->result().layout : simulation_->layout(source.state);
        numbers_.push_back(locate(layout, place.x, place.y, place.channel));
        columns_.push_back(
            {place.name, place.unit, numbers_.back().is_float && place.offset == 0 && place.scale == 1});
    }
}

// The device may still be writing to a batch's memory.
ProbeRecorder::~ProbeRecorder() {
    for (const Batch& batch : sent_) clWaitForEvents(1, &batch.read());
}

int ProbeRecorder::earlier_frames() const {
    int most = 0;
    for (const Source& source : sources_)
        if (source.run) most = std::max(most, source.run->plan().earlier_frames);
    return most;
}

bool ProbeRecorder::has_work_at(std::int64_t number) const {
    return (number >= first_number_ || earlier_frames() > 0) && (simulation_ || number != last_number_);
}

const DeviceImage& ProbeRecorder::picture_of(const Place& place) const {
    const Source& source = sources_[place.source];
    return source.run ? source.run->result() : simulation_->now(source.state);
}

void ProbeRecorder::record(std::int64_t number, const LaunchInputs& launch_inputs,
                           const std::stop_token& stop) {
    for (const Source& source : sources_)
        if (source.run) source.run->draw_while_locked(launch_inputs, stop);
    if (number < first_number_) return;
    for (std::size_t i = 0; i < places_.size(); ++i) {
        const DeviceImage& picture = picture_of(places_[i]);
        const StoredNumber& stored = numbers_[i];
        const std::size_t slot = (unsent_.size() * places_.size() + i) * sizeof(Slot);
        if (picture.spilled)
            executor_.queue().enqueueWriteBuffer(gathered_, CL_TRUE, slot, stored.bytes,
                                                 picture.spilled->data() + stored.offset);
        else
            executor_.queue().enqueueCopyBuffer(picture.buffer, gathered_, stored.offset, slot, stored.bytes);
    }
    unsent_.push_back({number, launch_inputs.time});
    last_number_ = number;
    if (unsent_.size() == max_rows_in_batch) send();
}

// The queue runs in order, so later rows may reuse the buffer at once.
void ProbeRecorder::send() {
    if (unsent_.empty()) return;
    Batch batch{std::exchange(unsent_, {})};
    batch.slots.resize(batch.rows.size() * places_.size());
    executor_.queue().enqueueReadBuffer(gathered_, CL_FALSE, 0, batch.slots.size() * sizeof(Slot),
                                        batch.slots.data(), nullptr, &batch.read);
    sent_.push_back(std::move(batch));
}

std::vector<ProbeRow> ProbeRecorder::take_arrived() {
    std::vector<ProbeRow> rows;
    for (; !sent_.empty() && is_complete(sent_.front().read); sent_.pop_front()) {
        auto slot = sent_.front().slots.begin();
        for (ProbeRow& row : sent_.front().rows) {
            for (std::size_t i = 0; i < places_.size(); ++i) {
                const double number = numbers_[i].decode(*slot++);
                row.values.push_back(columns_[i].is_float ? number
                                                          : places_[i].offset + places_[i].scale * number);
            }
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

std::vector<ProbeRow> ProbeRecorder::take_all() {
    send();
    for (const Batch& batch : sent_) batch.read.wait();
    return take_arrived();
}

}  // namespace cleave
