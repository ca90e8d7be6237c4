#include "core/store/missing_pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>

namespace weft {

namespace {

thread_local volatile std::sig_atomic_t isWanted = 0;
struct sigaction earlierAction;
std::size_t pageSize = 0;

void replacePage(int number, siginfo_t* fault, void* /*context*/) {
    char* const address = static_cast<char*>(fault->si_addr);
    char* const page = address - reinterpret_cast<std::uintptr_t>(address) % pageSize;
    if (isWanted && fault->si_code == BUS_ADRERR &&
        mmap(page, pageSize, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
        return;
    sigaction(number, &earlierAction, nullptr);
    raise(number);
}

int installHandler() {
    pageSize = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    struct sigaction action {};
    action.sa_sigaction = replacePage;
    action.sa_flags = SA_SIGINFO;
    return sigaction(SIGBUS, &action, &earlierAction);
}

} // namespace

MissingPagesAsZeros::MissingPagesAsZeros() {
    [[maybe_unused]] static const int installed = installHandler();
    isWanted = 1;
}

MissingPagesAsZeros::~MissingPagesAsZeros() {
    isWanted = 0;
}

} // namespace weft
