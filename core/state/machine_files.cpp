#include "core/state/machine.hpp"

#include <climits>
#include <string>

namespace weft {

namespace {

constexpr std::int64_t connectInProgress = -115;

} // namespace

FileTable& Machine::filesOf(Thread& thread) {
    if (thread.files == FileTableId::None)
        copyFiles(thread, {});
    return state_.fileTables[thread.files].table;
}

void Machine::copyFiles(Thread& thread, const FileTable& original) {
    const FileTableId id{++state_.fileTablesMade};
    state_.fileTables[id] = {1, original};
    releaseFiles(thread);
    thread.files = id;
}

void Machine::shareFiles(Thread& thread, FileTableId table) {
    if (thread.files == table)
        return;
    SharedFiles& shared = state_.fileTables[table];
    const FileTableId own = thread.files;
    if (own == FileTableId::None) {
        thread.files = table;
        ++shared.users;
        return;
    }
    // The two tables were one all along.
    const SharedFiles& merged = state_.fileTables[own];
    shared.table.fillIn(merged.table);
    shared.users += merged.users;
    thread.files = table;
    if (merged.users > 1)
        for (Thread& other : state_.threads)
            if (other.files == own)
                other.files = table;
    state_.fileTables.erase(own);
}

void Machine::releaseFiles(Thread& thread) {
    const auto table = state_.fileTables.find(std::exchange(thread.files, FileTableId::None));
    if (table != state_.fileTables.end() && --table->second.users == 0)
        state_.fileTables.erase(table);
}

NameId Machine::resolvePath(FileTable& files, const CallArguments& call) {
    const std::string_view path = names_->text(call.path);
    const std::string_view folder = names_->text(files.pathOf(call.descriptor));
    if (path.empty() || path.starts_with('/') || folder.empty())
        return call.path;
    if (path == ".")
        return files.pathOf(call.descriptor);
    // Walks up and down a tree would make ever longer paths.
    if (folder.size() + path.size() >= PATH_MAX)
        return NameId::None;
    return names_->intern(std::string(folder) + (folder.ends_with('/') ? "" : "/") + std::string(path));
}

void Machine::setCallArguments(const CallArguments& arguments) {
    Thread& thread = current();
    if (!thread.syscall())
        return;
    FileTable& files = filesOf(thread);
    thread.call = arguments;
    if (arguments.effect == FileEffect::Open)
        thread.call.path = resolvePath(files, arguments);
    const bool usesDescriptor = arguments.effect == FileEffect::Accept || thread.call.path == NameId::None;
    thread.frames[1].object =
        usesDescriptor && arguments.effect != FileEffect::Open ? files.pathOf(arguments.descriptor) : thread.call.path;
    // The number is free from the start of the call, and another thread may have it before this one returns.
    if (arguments.effect == FileEffect::Close)
        files.close(arguments.descriptor, arguments.descriptor);
}

void Machine::applyAtOnce(const CallArguments& arguments, std::int64_t result) {
    if (!current().isKnown())
        return;
    if (arguments.effect == FileEffect::Close)
        filesOf(current()).close(arguments.descriptor, arguments.descriptor);
    finishFileCall(current(), arguments, {.result = result});
}

void Machine::finishFileCall(Thread& thread, const CallArguments& call, const CallExit& exit) {
    if (!exit.result)
        return;
    const std::int64_t result = *exit.result;
    if (result < 0 && !(call.effect == FileEffect::Connect && result == connectInProgress))
        return;

    const auto noteTransfer = [&](NameId file, bool written) {
        if (journal_ && result > 0)
            journal_->transfers.push_back({thread.id, file, written, static_cast<std::uint64_t>(result)});
    };
    if (call.effect == FileEffect::Read || call.effect == FileEffect::Write) {
        noteTransfer(thread.frames[1].object, call.effect == FileEffect::Write);
        return;
    }

    FileTable& files = filesOf(thread);
    const auto descriptor = static_cast<std::int32_t>(result);
    switch (call.effect) {
    case FileEffect::Open: files.set({descriptor, call.path, call.closeOnExec}); break;
    case FileEffect::Accept:
        files.set({descriptor, exit.peer == NameId::None ? call.path : exit.peer, call.closeOnExec});
        break;
    case FileEffect::OpenPair:
        for (const std::int32_t end : exit.pair)
            files.set({end, call.path, call.closeOnExec});
        break;
    case FileEffect::Duplicate:
        if (descriptor != call.descriptor)
            files.set({descriptor, files.pathOf(call.descriptor), call.closeOnExec});
        break;
    case FileEffect::CloseRange: files.close(call.descriptor, call.other); break;
    case FileEffect::SetCloseOnExec: files.setCloseOnExec(call.descriptor, call.other, call.closeOnExec); break;
    case FileEffect::Connect:
        if (const FileTable::Entry* entry = files.find(call.descriptor); call.path != NameId::None)
            files.set({call.descriptor, call.path, entry ? entry->closeOnExec : 0});
        break;
    case FileEffect::Copy:
        noteTransfer(files.pathOf(call.descriptor), false);
        noteTransfer(files.pathOf(call.other), true);
        break;
    default: break;
    }
}

void Machine::dumpFile(const DumpedFile& dumped) {
    if (dumped.fileTable == 0) {
        if (Thread* owner = find(dumped.pid); owner && !owner->exited)
            filesOf(*owner).fillIn(dumped.entry);
    } else if (const auto id = host_->dumpedTables.find(dumped.fileTable); id != host_->dumpedTables.end()) {
        if (const auto table = state_.fileTables.find(id->second); table != state_.fileTables.end())
            table->second.table.fillIn(dumped.entry);
    }
}

void Machine::endDump() {
    host_->dumpedTables.clear();
}

} // namespace weft
