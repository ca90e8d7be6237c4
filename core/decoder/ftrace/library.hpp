#pragma once

// trace-cmd.h wants nothing of tracefs.h but cpu_set_t, and older versions of that header are not C++.
#include <sched.h>
#define _TRACE_FS_H
#include <trace-cmd.h>

#include <memory>

// The library exports these, and its header leaves them out.
extern "C" {
const char* tracecmd_get_uname(tracecmd_input* handle);
const char* tracecmd_get_cpustats(tracecmd_input* handle);
void* tracecmd_record_page(tracecmd_input* handle, tep_record* record);
const char* tracecmd_get_trace_clock(tracecmd_input* handle);
unsigned long tracecmd_get_in_file_version(tracecmd_input* handle);
int tracecmd_page_size(tracecmd_input* handle);
int tracecmd_cpus(tracecmd_input* handle);
tep_record* tracecmd_peek_data(tracecmd_input* handle, int cpu);
tep_record* tracecmd_read_cpu_last(tracecmd_input* handle, int cpu);
int tracecmd_set_cursor(tracecmd_input* handle, int cpu, unsigned long long offset);
}

namespace weft::ftrace {

struct Closer {
    void operator()(tracecmd_input* input) const { tracecmd_close(input); }
    void operator()(tep_record* record) const { tracecmd_free_record(record); }
};

using Input = std::unique_ptr<tracecmd_input, Closer>;
using Record = std::unique_ptr<tep_record, Closer>;

} // namespace weft::ftrace
