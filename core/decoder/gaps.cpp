#include "core/decoder/gaps.hpp"

#include "core/base/time_text.hpp"

#include <fmt/format.h>

namespace weft {

std::string describeGap(const std::filesystem::path& file, std::string_view trouble, std::optional<Timestamp> from,
                        std::optional<Timestamp> to) {
    std::string when;
    if (from && to)
        when = fmt::format(" between {} and {}", formatSeconds(*from), formatSeconds(*to));
    else if (from || to)
        when = from ? " after " + formatSeconds(*from) : " before " + formatSeconds(*to);
    return fmt::format("{} {}: its events{} are missing.", file.native(), trouble, when);
}

void Gaps::breakOff(const std::filesystem::path& file, std::string_view trouble, std::optional<Timestamp> reached,
                    StreamWriter& writer) {
    if (isOpen())
        return;
    file_ = file;
    trouble_ = trouble;
    from_ = reached;
    if (const std::optional<Timestamp> begin = reached ? reached : traceBegin_)
        writer.addMarker(*begin, Marker::LossBegins);
    writer.commit();
}

void Gaps::markResumption(Timestamp time, StreamWriter& writer) const {
    if (isOpen() && (from_ || traceBegin_))
        writer.addMarker(time, Marker::LossEnds);
}

void Gaps::close(std::optional<Timestamp> time, StreamWriter& writer) {
    if (isOpen())
        writer.addProblem(describeGap(file_, trouble_, from_, time));
    trouble_.clear();
}

} // namespace weft
