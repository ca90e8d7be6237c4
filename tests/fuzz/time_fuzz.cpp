#include "core/base/errors.hpp"
#include "core/base/time_text.hpp"

#include <array>
#include <cstdlib>

using namespace weft;
using namespace std::chrono_literals;

/// Whatever time a text stands for, each way to print that time must be read as the same.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    constexpr Timestamp recent = timestampFromNs(1'798'908'197'023'400'001);
    constexpr std::array traces{TimeRange{recent, recent + 20h}, TimeRange{},
                                TimeRange{Timestamp::min(), Timestamp::max()},
                                TimeRange{Timestamp::max(), Timestamp::max()}};
    for (const TimeRange trace : traces) {
        Timestamp time;
        try {
            time = parseTime({data, size}, trace);
        } catch (const InputError&) {
            continue;
        }
        for (const std::string& text : {formatSeconds(time), formatClock(time), formatDateAndClock(time)})
            if (parseTime(text, {time, time}) != time)
                std::abort();
    }
    return 0;
}
