#include "core/workspace/data_file.hpp"

#include "core/base/file_descriptor.hpp"
#include "core/base/text.hpp"
#include "core/base/write_all.hpp"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstring>
#include <fstream>
#include <thread>

namespace weft {

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// Rises only with a change that an earlier release would misread. New keys need none: unknown keys are kept.
constexpr int version = 1;
constexpr int maxNesting = 32;
constexpr auto lockPause = std::chrono::milliseconds(2);
constexpr int lockAttempts = 2500;

enum class Condition : std::uint8_t { Sound, Damaged, Newer, Unreadable };

struct Loaded {
    Json content = Json::object();
    Condition condition = Condition::Sound;
};

Loaded loadFile(const fs::path& path, const DataFile::Reader& read) {
    Condition condition = Condition::Sound;
    std::error_code error;
    if (std::ifstream file(path); file && fs::is_regular_file(path, error)) {
        condition = Condition::Damaged;
        try {
            bool tooDeep = false;
            const auto shallow = [&](int depth, Json::parse_event_t, const Json&) {
                tooDeep = tooDeep || depth > maxNesting;
                return !tooDeep;
            };
            Json content = Json::parse(file, shallow);
            if (content.at("version").get<double>() > version)
                condition = Condition::Newer;
            if (!tooDeep) {
                read(content);
                return {std::move(content), condition == Condition::Newer ? condition : Condition::Sound};
            }
        } catch (const Json::exception&) { // `condition` tells it, and the next.
        } catch (const std::out_of_range&) {
        } catch (const std::ios_base::failure&) {
            condition = Condition::Unreadable;
        }
    } else if (fs::exists(path, error) || error) {
        condition = Condition::Unreadable;
    }
    read(Json::object());
    return {.condition = condition};
}

std::string problemOf(const fs::path& path, Condition condition) {
    const std::string name = printable(path.native());
    switch (condition) {
    case Condition::Sound: break;
    case Condition::Damaged:
        return fmt::format("{} is damaged. It is kept under another name when something is saved.", name);
    case Condition::Newer:
        return fmt::format("{} comes from a later release of Weft, so this one saves nothing in it.", name);
    case Condition::Unreadable: return fmt::format("{} cannot be read, so nothing is saved in it.", name);
    }
    return {};
}

void require(bool done, const fs::path& path) {
    if (!done)
        throw SaveError(fmt::format("{} cannot be saved: {}.", printable(path.native()), std::strerror(errno)));
}

/// Notes can be private, so new folders are their owner's alone.
void makeFolder(const fs::path& folder, const fs::path& file) {
    std::error_code error;
    if (folder.empty() || fs::exists(folder, error) || folder == folder.parent_path())
        return;
    makeFolder(folder.parent_path(), file);
    require(mkdir(folder.c_str(), 0700) == 0 || errno == EEXIST, file);
}

/// The file itself cannot hold the lock, since it is replaced.
FileDescriptor lockFor(const fs::path& path) {
    FileDescriptor lock(open((path.parent_path() / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    require(static_cast<bool>(lock), path);
    for (int attempt = 0; flock(lock.get(), LOCK_EX | LOCK_NB) != 0; ++attempt) {
        require(errno == EWOULDBLOCK && attempt < lockAttempts, path);
        std::this_thread::sleep_for(lockPause);
    }
    return lock;
}

fs::path setAside(const fs::path& path) {
    std::error_code error;
    for (int number = 1;; ++number) {
        fs::path aside = fmt::format("{}.damaged-{}", path.native(), number);
        if (fs::exists(aside, error))
            continue;
        require(rename(path.c_str(), aside.c_str()) == 0, path);
        return aside;
    }
}

void replaceFile(const fs::path& path, std::string_view bytes) {
    // A link, as into a folder of dot files, stays one.
    std::error_code error;
    const fs::path target = fs::exists(path, error) ? fs::canonical(path, error) : path;
    const fs::path draft = target.native() + ".new";
    const FileDescriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    require(static_cast<bool>(file), path);
    const absl::Cleanup removeDraft = [&] { unlink(draft.c_str()); };
    require(writeAll(file.get(), bytes) && fsync(file.get()) == 0 && rename(draft.c_str(), target.c_str()) == 0, path);
}

} // namespace

fs::path userDataFolder() {
    if (const char* data = std::getenv("XDG_DATA_HOME"); data && data[0] == '/')
        return fs::path(data) / "weft";
    const char* home = std::getenv("HOME");
    return fs::path(home && home[0] == '/' ? home : "/") / ".local/share/weft";
}

std::string DataFile::load(const Reader& read) const {
    return problemOf(path_, loadFile(path_, read).condition);
}

std::string DataFile::update(const Reader& read, const std::function<void(Json&)>& change) const {
    makeFolder(path_.parent_path(), path_);
    const FileDescriptor lock = lockFor(path_);
    Loaded loaded = loadFile(path_, read);
    if (loaded.condition == Condition::Newer || loaded.condition == Condition::Unreadable)
        throw SaveError(problemOf(path_, loaded.condition));

    Json content = loaded.content;
    change(content);
    content["version"] = version;
    if (content == loaded.content)
        return {};
    std::string problem;
    if (loaded.condition == Condition::Damaged)
        problem = fmt::format("A damaged file of saved work was kept as {}.", printable(setAside(path_).native()));
    replaceFile(path_, content.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
    return problem;
}

} // namespace weft
