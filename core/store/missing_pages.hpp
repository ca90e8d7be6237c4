#pragma once

namespace weft {

/// Reading a mapped file kills the process if the file has shrunk, or its disk or server fails. While this object
/// lives, such pages read as zeros on its thread instead, which a checksum then notices.
class MissingPagesAsZeros {
public:
    MissingPagesAsZeros();
    ~MissingPagesAsZeros();
    MissingPagesAsZeros(const MissingPagesAsZeros&) = delete;
    MissingPagesAsZeros& operator=(const MissingPagesAsZeros&) = delete;
};

} // namespace weft
