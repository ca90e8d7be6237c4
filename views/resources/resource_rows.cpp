#include "views/resources/resource_rows.hpp"

#include "views/common/advice.hpp"
#include "views/common/text.hpp"

namespace weft {

namespace {

const char* kindTitle(RowKind kind) {
    switch (kind) {
    case RowKind::Irq: return "IRQ";
    case RowKind::SoftIrq: return "softirq";
    case RowKind::Trap: return "trap";
    case RowKind::Disk: return "disk";
    default: return "";
    }
}

} // namespace

ResourceRows::ResourceRows(TraceModel& model) : model_(model) {
    connect(&model, &TraceModel::catalogChanged, this, &ResourceRows::arrange);
    connect(&model, &TraceModel::rowOptionsChanged, this, &ResourceRows::arrange);
}

void ResourceRows::arrange() {
    const RowOptions& options = model_.rowOptions();
    resources_.clear();
    for (const ResourceRow& resource : model_.catalog()->resources)
        resources_.emplace(resource.key, resource);

    std::vector<RowKey> top;
    std::map<RowKey, std::vector<RowKey>> children;
    for (const ResourceRow& resource : model_.catalog()->resources) {
        if (showsGaps(resource.key.kind) || options.hidden.contains(resource.key))
            continue;
        const RowKey cpu = RowKey::of(resource.cpu);
        (resource.key != cpu && resources_.contains(cpu) ? children[cpu] : top).push_back(resource.key);
    }
    for (const RowMove& move : options.moves) {
        moveBeside(top, move.row, move.anchor, move.below);
        moveBeside(children[RowKey::of(cpuOf(move.row))], move.row, move.anchor, move.below);
    }

    list_.rows.clear();
    for (const RowKey key : options.pinned) {
        if (resources_.contains(key))
            list_.rows.push_back({key});
    }
    list_.pinned = list_.rows.size();
    for (const RowKey key : top) {
        const std::vector<RowKey>& under = children[key];
        const Fold fold = under.empty() ? Fold::None : options.isOpen(key, false) ? Fold::Open : Fold::Closed;
        list_.rows.push_back({key, 0, static_cast<std::uint32_t>(under.size()), fold});
        for (std::size_t i = 0; fold == Fold::Open && i < under.size(); ++i)
            list_.rows.push_back({under[i], 1});
    }
    Q_EMIT rowsChanged();
}

RowLabel ResourceRows::label(const GraphRow& row) const {
    const ResourceRow& resource = resources_.at(row.key);
    const std::vector<std::string>& hosts = model_.catalog()->hosts;
    RowLabel label{displayText(resource.title), kindTitle(row.key.kind)};
    const auto cpu = resources_.find(RowKey::of(resource.cpu));
    if (row.depth == 0 && row.key.kind != RowKind::Cpu && cpu != resources_.end())
        label.detail = displayText(cpu->second.title);
    if (row.depth == 0 && hosts.size() > 1)
        label.title += " @" + displayText(hosts[raw(resource.host)]);
    return label;
}

QString ResourceRows::describe(const GraphRow& row, const QPalette&) const {
    return plainTooltip(label(row).title +
                        (row.fold == Fold::Closed ? "\nUnfold it for its interrupts, softirqs and traps." : ""));
}

std::optional<RowKey> ResourceRows::currentKey() const {
    const std::optional<RowKey> row = model_.currentRow();
    return row && resources_.contains(*row) ? row : std::nullopt;
}

std::optional<std::size_t> ResourceRows::indexOf(RowKey key) const {
    const auto found =
        std::find_if(list_.rows.begin(), list_.rows.end(), [key](const GraphRow& row) { return row.key == key; });
    return found == list_.rows.end() ? std::nullopt : std::optional<std::size_t>(found - list_.rows.begin());
}

CpuId ResourceRows::cpuOf(RowKey key) const {
    const auto found = resources_.find(key);
    return found == resources_.end() ? CpuId::None : found->second.cpu;
}

QString ResourceRows::whyEmpty() const {
    if (model_.isReading())
        return {};
    const auto isHidden = [this](const auto& entry) { return model_.rowOptions().hidden.contains(entry.first); };
    if (std::any_of(resources_.begin(), resources_.end(), isHidden))
        return "All resources are hidden. <b>Rows ▸ Show All Rows</b> brings them back.";
    return "<b>No resources to show.</b> " +
           recordingAdviceHtml(model_.summary(), {Topic::Switches, Topic::Irqs, Topic::SoftIrqs, Topic::Disks});
}

} // namespace weft
