#include "tests/support/rerecording.hpp"

namespace weft::test {

void rewrite(const EventRecord& event, ScriptedTrace& script) {
    ScriptedTrace::Fields fields;
    for (const FieldRecord& field : event.fields) {
        if (field.json.starts_with('"'))
            fields.emplace_back(field.name, field.json.substr(1, field.json.size() - 2));
        else if (field.json.find_first_of("[{") == std::string::npos)
            fields.emplace_back(field.name, static_cast<std::int64_t>(std::stoull(field.json)));
    }
    script.event(event.name, fields);
}

} // namespace weft::test
