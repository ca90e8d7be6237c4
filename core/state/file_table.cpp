#include "core/state/file_table.hpp"

#include "core/store/bytes.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace weft {

namespace {

using Entry = FileTable::Entry;
using Node = FileTable::Node;
/// Null where there are no entries.
using Link = std::shared_ptr<Node>;

/// What can be done to a range of descriptors.
enum class Edit : std::uint8_t { Exec, CloseOnExec, KeepOnExec, Close };

} // namespace

/// A leaf has entries, and any other node has children, which divide its range of descriptors evenly. A leaf is split
/// only when it is full, so most tables are one leaf.
struct FileTable::Node {
    /// By descriptor.
    std::vector<Entry> entries;
    std::vector<Link> children;
    /// Unless it is a leaf, its range has `1 << bits` descriptors. A root is no wider than it needs to be.
    int bits = 0;

    /// What is known of the node as it is. A change discards it.
    struct Memo {
        RecordRef record = RecordRef::None;
        /// By Edit, for its whole range, so that children who all do the same go on sharing. Null for no change.
        std::array<std::optional<Link>, raw(Edit::Close)> edited;
    } memo;
};

namespace {

constexpr int leafBits = 6;
constexpr std::size_t leafSize = 1 << leafBits;
constexpr int childBits = 5;
constexpr std::size_t childCount = 1 << childBits;
constexpr int allBits = std::numeric_limits<std::int32_t>::digits;
static_assert((allBits - leafBits) % childBits == 0);

std::size_t childOf(std::int32_t descriptor, int bits) {
    return (static_cast<std::uint32_t>(descriptor) >> (bits - childBits)) % childCount;
}

int bitsOfRoot(const Link& root) {
    return root && !root->children.empty() ? root->bits : allBits;
}

template <class Entries>
auto firstFrom(Entries& entries, std::int64_t descriptor) {
    return std::ranges::lower_bound(entries, descriptor, {}, &Entry::descriptor);
}

/// The node, which nobody else has from now on.
Node& toChange(Link& link) {
    if (!link)
        link = std::make_shared<Node>();
    else if (link.use_count() > 1)
        link = std::make_shared<Node>(Node{link->entries, link->children, link->bits});
    else
        link->memo = {};
    return *link;
}

void insert(Link& link, int bits, Entry entry) {
    Node& node = toChange(link);
    const auto passDown = [&](Entry passed) {
        const std::size_t child = childOf(passed.descriptor, bits);
        node.children.resize(std::max(node.children.size(), child + 1));
        insert(node.children[child], bits - childBits, passed);
    };
    if (!node.children.empty())
        return passDown(entry);
    const auto place = firstFrom(node.entries, entry.descriptor);
    if (place != node.entries.end() && place->descriptor == entry.descriptor)
        *place = entry;
    else
        node.entries.insert(place, entry);
    if (node.entries.size() <= leafSize || bits == leafBits)
        return;
    if (bits == allBits)
        for (bits = leafBits + childBits; node.entries.back().descriptor >> bits != 0;)
            bits += childBits;
    node.bits = bits;
    std::ranges::for_each(std::exchange(node.entries, {}), passDown);
}

void visitLeaves(const Link& node, absl::FunctionRef<void(std::span<const Entry>)> take) {
    if (!node)
        return;
    take(node->entries);
    for (const Link& child : node->children)
        visitLeaves(child, take);
}

/// Applies an Edit to the descriptors from `first` to `last`.
struct RangeEdit {
    Edit edit;
    std::int64_t first = 0;
    std::int64_t last = std::numeric_limits<std::int32_t>::max();

    void apply(Link& root) const { apply(root, 0, bitsOfRoot(root)); }

    /// To the node whose range starts at `begin`.
    void apply(Link& link, std::int64_t begin, int bits) const {
        const std::int64_t end = begin + (std::int64_t{1} << bits);
        if (!link || first > last || last < begin || first >= end)
            return;
        const bool isWhole = first <= begin && last >= end - 1;
        if (isWhole && edit == Edit::Close)
            return link.reset();
        if (!isWhole || link.use_count() == 1)
            return applyWithin(link, begin, bits);
        std::optional<Link>& known = link->memo.edited[raw(edit)];
        if (!known) {
            Link result = link;
            applyWithin(result, begin, bits);
            known = result == link ? nullptr : result ? result : std::make_shared<Node>();
        }
        if (*known)
            link = Link(*known);
    }

    void applyWithin(Link& link, std::int64_t begin, int bits) const {
        if (link->children.empty()) {
            applyToLeaf(link);
            // The root stays, for the next open.
            if (link->entries.empty() && bits < allBits)
                link.reset();
            return;
        }
        const int bitsBelow = bits - childBits;
        const bool isOwn = link.use_count() == 1;
        const std::size_t end = std::min<std::size_t>(link->children.size(), ((last - begin) >> bitsBelow) + 1);
        for (std::size_t number = std::max<std::int64_t>(first - begin, 0) >> bitsBelow; number < end; ++number) {
            const std::int64_t childBegin = begin + (static_cast<std::int64_t>(number) << bitsBelow);
            if (isOwn) {
                apply(toChange(link).children[number], childBegin, bitsBelow);
                continue;
            }
            // A shared node is copied only if something below it changes.
            Link child = link->children[number];
            apply(child, childBegin, bitsBelow);
            if (child != link->children[number])
                toChange(link).children[number] = std::move(child);
        }
        if (std::ranges::all_of(link->children, std::logical_not()))
            link.reset();
    }

    void applyToLeaf(Link& leaf) const {
        const auto inRange = [this](std::vector<Entry>& entries) {
            return std::span(firstFrom(entries, first), firstFrom(entries, last + 1));
        };
        const auto isAffected = [this](const Entry& entry) {
            return edit == Edit::Close || (entry.closeOnExec != 0) != (edit == Edit::CloseOnExec);
        };
        if (std::ranges::none_of(inRange(leaf->entries), isAffected))
            return;
        std::vector<Entry>& entries = toChange(leaf).entries;
        if (edit == Edit::Close || edit == Edit::Exec) {
            const auto end = firstFrom(entries, last + 1);
            entries.erase(std::remove_if(firstFrom(entries, first), end, isAffected), end);
        } else {
            for (Entry& entry : inRange(entries))
                entry.closeOnExec = edit == Edit::CloseOnExec;
        }
    }
};

void writeNode(std::string& out, const Node& node, RecordFile& file);

RecordRef recordOf(Node& node, RecordFile& file) {
    if (node.memo.record == RecordRef::None) {
        std::string bytes;
        writeNode(bytes, node, file);
        node.memo.record = file.append(bytes);
    }
    return node.memo.record;
}

void writeNode(std::string& out, const Node& node, RecordFile& file) {
    appendVarint(out, node.entries.size());
    out.append(reinterpret_cast<const char*>(node.entries.data()), node.entries.size() * sizeof(Entry));
    if (!node.entries.empty())
        return;
    appendVarint(out, node.children.size());
    for (const Link& child : node.children)
        appendVarint(out, raw(child ? recordOf(*child, file) : RecordRef::None));
}

Link readNode(ByteReader& in, int bits, const RecordFile& file, FileTable::ReadNodes& known) {
    Link node = std::make_shared<Node>();
    node->entries.resize(in.atMost(leafSize));
    std::ranges::copy(in.take(node->entries.size() * sizeof(Entry)), reinterpret_cast<char*>(node->entries.data()));
    if (!node->entries.empty())
        return node;
    node->bits = bits;
    node->children.resize(in.atMost(bits > leafBits ? childCount : 0));
    for (Link& child : node->children) {
        const RecordRef record{in.varint()};
        if (record == RecordRef::None)
            continue;
        if (const auto found = known.find({record, bits}); found != known.end()) {
            child = found->second;
        } else {
            ByteReader below(file.read(record));
            child = readNode(below, bits - childBits, file, known);
            known[{record, bits}] = child;
        }
    }
    return node;
}

} // namespace

const Entry* FileTable::find(std::int32_t descriptor) const {
    const Node* node = root_.get();
    while (node && !node->children.empty()) {
        const std::size_t child = childOf(descriptor, node->bits);
        node = child < node->children.size() ? node->children[child].get() : nullptr;
    }
    if (!node)
        return nullptr;
    const auto found = firstFrom(node->entries, descriptor);
    return found != node->entries.end() && found->descriptor == descriptor ? &*found : nullptr;
}

NameId FileTable::pathOf(std::int32_t descriptor) const {
    const Entry* entry = find(descriptor);
    return entry ? entry->path : NameId::None;
}

void FileTable::visit(absl::FunctionRef<void(std::span<const Entry>)> take) const {
    visitLeaves(root_, take);
}

void FileTable::set(Entry entry) {
    if (entry.descriptor < 0)
        return;
    while (entry.descriptor >> bitsOfRoot(root_) != 0)
        root_ = std::make_shared<Node>(Node{.children = {root_}, .bits = root_->bits + childBits});
    insert(root_, bitsOfRoot(root_), entry);
}

void FileTable::fillIn(Entry entry) {
    if (const Entry* old = find(entry.descriptor); !old || (old->path == NameId::None && *old != entry))
        set(entry);
}

void FileTable::fillIn(const FileTable& other) {
    if (!root_)
        root_ = other.root_;
    if (root_ == other.root_)
        return;
    other.visit([this](std::span<const Entry> entries) {
        for (const Entry& entry : entries)
            fillIn(entry);
    });
}

void FileTable::close(std::int32_t first, std::int32_t last) {
    RangeEdit{Edit::Close, first, last}.apply(root_);
}

void FileTable::setCloseOnExec(std::int32_t first, std::int32_t last, bool closes) {
    RangeEdit{closes ? Edit::CloseOnExec : Edit::KeepOnExec, first, last}.apply(root_);
}

void FileTable::exec() {
    RangeEdit{Edit::Exec}.apply(root_);
}

void FileTable::write(std::string& out, RecordFile& file) const {
    static const Node empty;
    appendVarint(out, (allBits - bitsOfRoot(root_)) / childBits);
    writeNode(out, root_ ? *root_ : empty, file);
}

FileTable FileTable::read(ByteReader& in, const RecordFile& file, ReadNodes& known) {
    FileTable table;
    const auto levelsSpared = static_cast<int>(in.atMost((allBits - leafBits) / childBits));
    table.root_ = readNode(in, allBits - levelsSpared * childBits, file, known);
    return table;
}

} // namespace weft
