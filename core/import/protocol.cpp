#include "core/import/protocol.hpp"

#include "core/store/serialize.hpp"

#include <cstring>

namespace cereal {

template <class Archive>
void save(Archive& archive, const std::filesystem::path& path) {
    archive(path.native());
}

template <class Archive>
void load(Archive& archive, std::filesystem::path& path) {
    std::string text;
    archive(text);
    path = text;
}

template <class Archive>
void serialize(Archive& archive, weft::TraceLocation& location) {
    archive(location.format, location.path, location.files);
}

} // namespace cereal

namespace weft {

std::string packRequest(const DecodeRequest& request) {
    return toBytes(request.source, request.scratch, request.workers);
}

DecodeRequest unpackRequest(std::string_view bytes) {
    DecodeRequest request;
    fromBytes(bytes, request.source, request.scratch, request.workers);
    return request;
}

std::string packDescription(const TraceDescription& description) {
    return toBytes(description);
}

TraceDescription unpackDescription(std::string_view bytes) {
    TraceDescription description;
    fromBytes(bytes, description);
    return description;
}

std::string packBlock(const EncodedBlock& block) {
    return std::string(reinterpret_cast<const char*>(&block.summary), sizeof block.summary) + block.bytes;
}

BlockSummary unpackSummary(std::string_view bytes) {
    BlockSummary summary;
    std::memcpy(&summary, bytes.data(), std::min(bytes.size(), sizeof summary));
    return summary;
}

EncodedBlock unpackBlock(std::string_view bytes) {
    return {unpackSummary(bytes), std::string(bytes.substr(sizeof(BlockSummary)))};
}

} // namespace weft
