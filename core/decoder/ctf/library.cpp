#include "core/decoder/ctf/library.hpp"

#include "core/base/errors.hpp"
#include "core/import/child_process.hpp"

#include <re2/re2.h>

namespace weft::ctf {

namespace {

using Value = Handle<bt_value, bt_value_put_ref>;

const bt_component_class_source* sourceClass() {
    static const bt_plugin* const plugin = [] {
        setenv("LIBBABELTRACE2_DISABLE_PYTHON_PLUGINS", "1", 1);
        const bt_plugin* found = nullptr;
        if (bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &found) != BT_PLUGIN_FIND_STATUS_OK)
            exitWithFailure("CTF traces cannot be read, because the ctf plugin of libbabeltrace2 is not installed.");
        return found;
    }();
    return bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs");
}

Value parametersFor(const std::filesystem::path& folder) {
    Value parameters(bt_value_map_create());
    bt_value* inputs = nullptr;
    bt_value_map_insert_empty_array_entry(parameters.get(), "inputs", &inputs);
    bt_value_array_append_string_element(inputs, folder.c_str());
    return parameters;
}

/// The first cause is the most exact one. What follows its first words are addresses and our own paths.
[[noreturn]] void throwLibraryError() {
    const Handle<const bt_error, bt_error_release> error(bt_current_thread_take_error());
    std::string reason = "libbabeltrace2 gives no reason";
    if (error && bt_error_get_cause_count(error.get()) > 0)
        reason = bt_error_cause_get_message(bt_error_borrow_cause_by_index(error.get(), 0));
    RE2::Replace(&reason, R"((?s)[:,.]?\s*([\w-]+=|[`'"]?/).*|[.\s]+$)", "");
    throw OpenError(reason.substr(0, 200));
}

std::string portName(std::size_t index) {
    return std::to_string(index);
}

const bt_value* entry(const bt_value* map, const char* key) {
    return map != nullptr ? bt_value_map_borrow_entry_value_const(map, key) : nullptr;
}

} // namespace

MessageCursor::~MessageCursor() {
    releaseBatch();
}

void MessageCursor::releaseBatch() {
    for (std::uint64_t index = 0; index < count_; ++index)
        bt_message_put_ref(messages_[index]);
    count_ = next_ = 0;
}

bool MessageCursor::fetch() {
    releaseBatch();
    if (ended_ || failed_)
        return false;
    const auto status = bt_message_iterator_next(iterator_.get(), &messages_, &count_);
    if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK)
        return true;
    count_ = 0;
    (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END ? ended_ : failed_) = true;
    bt_current_thread_clear_error();
    return false;
}

Graph::Graph(const std::filesystem::path& folder) : graph_(bt_graph_create(bt_get_maximal_mip_version())) {
    const bt_component_source* source = nullptr;
    if (bt_graph_add_source_component(graph_.get(), sourceClass(), "source", parametersFor(folder).get(),
                                      BT_LOGGING_LEVEL_NONE, &source) != BT_GRAPH_ADD_COMPONENT_STATUS_OK)
        throwLibraryError();
    const auto output = [&](std::size_t index) {
        return bt_component_source_borrow_output_port_by_index_const(source, index);
    };
    for (std::size_t index = 0; index < bt_component_source_get_output_port_count(source); ++index)
        portNames_.emplace_back(bt_port_get_name(bt_port_output_as_port_const(output(index))));
    if (portNames_.empty())
        return;

    // The sink only lends its ports: the cursors pull the messages.
    const Handle<bt_component_class_sink, bt_component_class_sink_put_ref> sinkClass(bt_component_class_sink_create(
        "weft", [](bt_self_component_sink*) { return BT_COMPONENT_CLASS_SINK_CONSUME_METHOD_STATUS_OK; }));
    bt_component_class_sink_set_initialize_method(
        sinkClass.get(),
        [](bt_self_component_sink* sink, bt_self_component_sink_configuration*, const bt_value*, void* data) {
            auto& self = *static_cast<Graph*>(data);
            self.sink_ = sink;
            for (std::size_t index = 0; index < self.portNames_.size(); ++index)
                bt_self_component_sink_add_input_port(sink, portName(index).c_str(), nullptr, nullptr);
            return BT_COMPONENT_CLASS_INITIALIZE_METHOD_STATUS_OK;
        });
    bt_component_class_sink_set_get_supported_mip_versions_method(
        sinkClass.get(), [](bt_self_component_class_sink*, const bt_value*, void*, bt_logging_level,
                            bt_integer_range_set_unsigned* versions) {
            bt_integer_range_set_unsigned_add_range(versions, 0, bt_get_maximal_mip_version());
            return BT_COMPONENT_CLASS_GET_SUPPORTED_MIP_VERSIONS_METHOD_STATUS_OK;
        });
    const bt_component_sink* sink = nullptr;
    if (bt_graph_add_sink_component_with_initialize_method_data(graph_.get(), sinkClass.get(), "sink", nullptr, this,
                                                                BT_LOGGING_LEVEL_NONE,
                                                                &sink) != BT_GRAPH_ADD_COMPONENT_STATUS_OK)
        throwLibraryError();
    for (std::size_t index = 0; index < portNames_.size(); ++index)
        if (bt_graph_connect_ports(graph_.get(), output(index),
                                   bt_component_sink_borrow_input_port_by_index_const(sink, index),
                                   nullptr) != BT_GRAPH_CONNECT_PORTS_STATUS_OK)
            throwLibraryError();
    if (bt_graph_run_once(graph_.get()) != BT_GRAPH_RUN_ONCE_STATUS_OK)
        throwLibraryError();
}

std::unique_ptr<MessageCursor> Graph::open(std::size_t port) const {
    bt_message_iterator* iterator = nullptr;
    if (bt_message_iterator_create_from_sink_component(
            sink_, bt_self_component_sink_borrow_input_port_by_index(sink_, port), &iterator) !=
        BT_MESSAGE_ITERATOR_CREATE_FROM_SINK_COMPONENT_STATUS_OK) {
        iterator = nullptr;
        bt_current_thread_clear_error();
    }
    return std::make_unique<MessageCursor>(iterator);
}

std::map<std::string, TimeRange> queryRanges(const std::filesystem::path& folder) {
    const Handle<bt_query_executor, bt_query_executor_put_ref> query(
        bt_query_executor_create(bt_component_class_source_as_component_class_const(sourceClass()),
                                 "babeltrace.trace-infos", parametersFor(folder).get()));
    const bt_value* answer = nullptr;
    if (bt_query_executor_query(query.get(), &answer) != BT_QUERY_EXECUTOR_QUERY_STATUS_OK)
        throwLibraryError();
    const Handle<const bt_value, bt_value_put_ref> traces(answer);

    std::map<std::string, TimeRange> ranges;
    const bt_value* streams = entry(bt_value_array_borrow_element_by_index_const(answer, 0), "stream-infos");
    for (std::uint64_t index = 0; index < bt_value_array_get_length(streams); ++index) {
        const bt_value* stream = bt_value_array_borrow_element_by_index_const(streams, index);
        const bt_value* begin = entry(entry(stream, "range-ns"), "begin");
        const bt_value* end = entry(entry(stream, "range-ns"), "end");
        if (begin != nullptr && end != nullptr)
            ranges[bt_value_string_get(entry(stream, "port-name"))] = {
                timestampFromNs(bt_value_integer_signed_get(begin)), timestampFromNs(bt_value_integer_signed_get(end))};
    }
    return ranges;
}

void loadPlugin() {
    sourceClass();
}

} // namespace weft::ctf
