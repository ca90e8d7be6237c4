#pragma once

#include "core/base/ids.hpp"
#include "core/store/record_file.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <span>

namespace weft {

class ByteReader;

/// Open descriptors, as far as they are known.
///
/// It is a value, but a copy costs nothing: copies share a tree, and a change copies only the nodes above it. So a fork
/// costs what the child changes, in memory and in checkpoints. A table and its copies belong to one thread.
class FileTable {
public:
    struct Entry {
        std::int32_t descriptor = 0;
        /// None if unknown.
        NameId path = NameId::None;
        std::uint32_t closeOnExec = 0;

        bool operator==(const Entry&) const = default;
    };

    struct Node;
    /// By record and level. Tables that are read with the same one share what they shared when they were written.
    using ReadNodes = absl::flat_hash_map<std::pair<RecordRef, int>, std::shared_ptr<Node>>;

    /// Valid until the next change.
    const Entry* find(std::int32_t descriptor) const;
    NameId pathOf(std::int32_t descriptor) const;
    /// Hands over all entries, a few at a time and by descriptor.
    void visit(absl::FunctionRef<void(std::span<const Entry>)> take) const;

    void set(Entry entry);
    /// Like set(), but what is known stays.
    void fillIn(Entry entry);
    void fillIn(const FileTable& other);
    void close(std::int32_t first, std::int32_t last);
    void setCloseOnExec(std::int32_t first, std::int32_t last, bool closes);
    /// Closes those that close on exec.
    void exec();

    /// Appends a few hundred bytes at most to `out`. The rest goes to `file`, unless this table or a copy has put it
    /// there before; so it is always the same file.
    void write(std::string& out, RecordFile& file) const;
    /// Throws IndexDamaged.
    static FileTable read(ByteReader& in, const RecordFile& file, ReadNodes& known);

private:
    std::shared_ptr<Node> root_;
};

/// The table of one or more threads.
struct SharedFiles {
    std::uint32_t users = 0;
    FileTable table;
};

} // namespace weft
