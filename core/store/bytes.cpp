#include "core/store/bytes.hpp"

#include <lz4.h>

namespace weft {

void appendCompressed(std::string& out, std::string_view bytes) {
    if (bytes.size() > LZ4_MAX_INPUT_SIZE)
        throw OpenError("A part of the trace is larger than the 2 GB that the index can hold in one piece.");
    // Much of a block is times and addresses, in which a thorough search finds nothing.
    constexpr int acceleration = 6;
    const int size = static_cast<int>(bytes.size());
    thread_local std::string packed;
    packed.resize(std::max<std::size_t>(packed.size(), LZ4_compressBound(size)));
    const int packedSize = LZ4_compress_fast(bytes.data(), packed.data(), size, LZ4_compressBound(size), acceleration);
    appendVarint(out, bytes.size());
    appendVarint(out, packedSize);
    out.append(packed, 0, packedSize);
}

std::string_view readCompressed(ByteReader& reader, std::string& buffer) {
    constexpr std::size_t bestRatio = 256;
    const std::size_t size = reader.atMost(std::min<std::size_t>(reader.remaining() * bestRatio, LZ4_MAX_INPUT_SIZE));
    const std::string_view packed = reader.sized();
    buffer.resize(std::max(buffer.size(), size + sizeof(std::uint64_t)));
    const int wanted = static_cast<int>(size);
    if (LZ4_decompress_safe(packed.data(), buffer.data(), static_cast<int>(packed.size()), wanted) != wanted)
        throw IndexDamaged();
    return {buffer.data(), size};
}

} // namespace weft
