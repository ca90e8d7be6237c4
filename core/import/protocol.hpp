#pragma once

#include "core/import/import.hpp"

// What a decoder process is asked, on its standard input, and what it answers, on a pipe.

namespace weft {

struct DecodeRequest {
    TraceSource source;
    /// A new folder for the decoder's own use. If the source is an archive, it only unpacks it there.
    std::filesystem::path scratch;
    /// Among how many processes it should share the streams.
    unsigned workers = 1;
};

enum class MessageKind : std::uint32_t {
    Alive,
    /// A TraceDescription.
    Description,
    /// From a worker: whatever happens to it next is due to this stream.
    Turn,
    /// A BlockSummary, then the block's bytes.
    Block,
    StreamEnd,
    Problem,
    /// A double.
    Progress,
    /// A sentence. The machine is at fault, not the trace, so a later attempt may succeed.
    Failure,
    /// What a trial returned, or unpackArchive().
    Result,
};

struct MessageHeader {
    MessageKind kind = MessageKind::Alive;
    std::uint32_t stream = 0;
    std::uint64_t size = 0;
};

struct Message {
    MessageKind kind = MessageKind::Alive;
    std::uint32_t stream = 0;
    std::string_view body;
};

std::string packRequest(const DecodeRequest& request);
DecodeRequest unpackRequest(std::string_view bytes);

std::string packDescription(const TraceDescription& description);
TraceDescription unpackDescription(std::string_view bytes);

std::string packBlock(const EncodedBlock& block);
BlockSummary unpackSummary(std::string_view bytes);
EncodedBlock unpackBlock(std::string_view bytes);

} // namespace weft
