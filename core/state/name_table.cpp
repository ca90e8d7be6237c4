#include "core/state/name_table.hpp"

#include "core/store/bytes.hpp"

#include <xxhash.h>

namespace weft {

namespace {

constexpr std::size_t mostEarlyNames = 16384;
constexpr std::size_t mostEarlyBytes = 2 << 20;
/// Few, since each read checks its whole page.
constexpr std::size_t namesPerPage = 16;
constexpr std::size_t namesPerWrite = 64 * namesPerPage;
constexpr std::size_t guessCount = 65536;

/// No name from a kernel holds a NUL, so what follows one is hidden.
std::string numberedKey(HostId host, std::string_view placeholder) {
    return std::string(placeholder) + '\0' + std::to_string(raw(host));
}

std::string_view shownPart(std::string_view key) {
    return key.substr(0, key.find('\0'));
}

std::uint64_t hashOf(std::string_view key) {
    return XXH3_64bits(key.data(), key.size());
}

} // namespace

NameId NameTable::intern(std::string_view text) {
    if (const std::optional<NameId> known = find(text))
        return *known;
    const auto lateCount = static_cast<std::uint32_t>(storedCount_ + waiting_.size());
    const auto id = idAt<NameId>(earlyTexts_.size() + lateCount);
    if (hasRoomForEarly()) {
        const std::string& key = earlyKeys_.emplace_back(text);
        earlyBytes_ += key.size();
        earlyTexts_.push_back(shownPart(key));
        earlyIds_.emplace(key, id);
    } else {
        lateIds_.add(hashOf(text), lateCount);
        waiting_.emplace_back(text);
    }
    return id;
}

NameId NameTable::numbered(HostId host, std::string_view placeholder) {
    return intern(numberedKey(host, placeholder));
}

std::optional<NameId> NameTable::findNumbered(HostId host, std::string_view placeholder) const {
    return find(numberedKey(host, placeholder));
}

void NameTable::define(NameId id, std::string_view name) {
    if (name.empty())
        return;
    const std::string& definition = definitions_.try_emplace(id, name).first->second;
    if (raw(id) < earlyTexts_.size())
        earlyTexts_[raw(id)] = definition;
}

void NameTable::store() {
    if (waiting_.size() >= namesPerWrite)
        writePages(waiting_.size() - waiting_.size() % namesPerPage);
    lateIds_.store(*file_);
}

void NameTable::finish() {
    writePages(waiting_.size());
    lateIds_.finish(*file_);
}

std::optional<NameId> NameTable::find(std::string_view key) const {
    if (const auto found = earlyIds_.find(key); found != earlyIds_.end())
        return found->second;
    if (storedCount_ == 0 && waiting_.empty())
        return std::nullopt;

    const std::uint64_t hash = hashOf(key);
    const auto isIt = [&](std::uint32_t number) { return lateKey(number) == key; };
    guesses_.resize(guessCount);
    std::uint32_t& guess = guesses_[hash % guessCount];
    if (guess == 0 || !isIt(guess)) {
        const std::optional<std::uint32_t> number = lateIds_.find(*file_, hash, isIt);
        if (!number)
            return std::nullopt;
        guess = *number;
    }
    return idAt<NameId>(earlyTexts_.size() + guess);
}

bool NameTable::hasRoomForEarly() const {
    return earlyTexts_.size() < mostEarlyNames && earlyBytes_ < mostEarlyBytes;
}

std::string_view NameTable::lateKey(std::size_t number) const {
    if (number >= storedCount_)
        return waiting_.at(number - storedCount_);
    ByteReader page(file_->read(pages_.at(number / namesPerPage)));
    for (std::size_t earlier = 0; earlier < number % namesPerPage; ++earlier)
        page.sized();
    return page.sized();
}

std::string_view NameTable::lateText(NameId id) const {
    const auto defined = definitions_.find(id);
    return defined == definitions_.end() ? shownPart(lateKey(raw(id) - earlyTexts_.size())) : defined->second;
}

/// Not compressed, so that a text needs no copy.
void NameTable::writePages(std::size_t count) {
    std::string page;
    for (std::size_t done = 1; done <= count; ++done) {
        appendVarint(page, waiting_.front().size());
        page += waiting_.front();
        waiting_.pop_front();
        ++storedCount_;
        if (done % namesPerPage == 0 || done == count) {
            pages_.push_back(file_->append(page));
            page.clear();
        }
    }
    file_->flush();
    file_->refresh();
}

} // namespace weft
