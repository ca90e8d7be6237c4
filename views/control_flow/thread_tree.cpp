#include "views/control_flow/thread_tree.hpp"

#include "core/state/thread.hpp"
#include "views/model/trace_model.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <map>

namespace weft {

namespace {

/// A thread by its ThreadId, or after those a heading, or the root.
using Node = std::uint32_t;

/// What was typed into the field for finding rows.
class NameQuery {
public:
    explicit NameQuery(const std::string& text) {
        for (const auto part : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
            Term term{absl::AsciiStrToLower(absl::StripAsciiWhitespace(part))};
            if (std::int64_t number = 0; absl::SimpleAtoi(term.text, &number))
                term.number = number;
            terms_.push_back(std::move(term));
        }
    }

    bool isEmpty() const { return terms_.empty(); }

    bool matches(const ThreadRow& thread) const {
        return isEmpty() || std::any_of(terms_.begin(), terms_.end(), [&](const Term& term) {
                   const auto inName = [&term](const std::string& name) {
                       const std::string lower = absl::AsciiStrToLower(name);
                       return lower.find(term.text) != std::string::npos ||
                              (lower.size() == longestThreadName && term.text.starts_with(lower));
                   };
                   if (term.number && (term.number == thread.tid || term.number == thread.pid ||
                                       term.number == thread.vtid || term.number == thread.pidNamespace))
                       return true;
                   return inName(thread.name) ||
                          std::any_of(thread.earlierNames.begin(), thread.earlierNames.end(), inName);
               });
    }

private:
    struct Term {
        std::string text;
        std::optional<std::int64_t> number;
    };
    std::vector<Term> terms_;
};

/// Works without recursion: a chain of forks can be as deep as there are threads.
class Arranger {
public:
    explicit Arranger(const TreeInput& input)
        : input_(input), options_(input.options), threads_(input.catalog->threads), query_(options_.find),
          root_(static_cast<Node>(threads_.size())), parents_(root_ + 1, unset), children_(root_ + 1) {}

    ThreadTree run() {
        tree_.indexOfThread.assign(threads_.size(), ThreadTree::unlisted);
        link();
        weigh();
        for (std::vector<Node>& siblings : children_)
            std::sort(siblings.begin(), siblings.end(), [this](Node a, Node b) { return comesFirst(a, b); });
        for (const RowMove& move : options_.moves)
            apply(move);
        listPinned();
        listTree();
        return std::move(tree_);
    }

private:
    static constexpr Node unset = 0xFFFFFFFF;

    bool isShown(const ThreadRow& thread) const {
        if (thread.kind == ThreadKind::Idle || options_.hidden.contains(RowKey::of(thread.id)))
            return false;
        if (thread.id == input_.kept)
            return true;
        const std::uint32_t id = raw(thread.id);
        if (options_.hideIdle && input_.activity && thread.callDepth == 0 && activityOf(id) == Duration::zero())
            return false;
        if (input_.matching && !std::binary_search(input_.matching->begin(), input_.matching->end(), thread.id))
            return false;
        return query_.matches(thread);
    }

    Duration activityOf(Node thread) const {
        if (!input_.activity || thread >= input_.activity->size())
            return {};
        // Waiting for a CPU counts too, but running counts more.
        return 2 * (*input_.activity)[thread].onCpu + (*input_.activity)[thread].waitingForCpu;
    }

    Node groupParent(Node node) const {
        const ThreadRow& thread = threads_[node];
        const Node parent = raw(thread.treeParent);
        if (parent >= root_ || options_.grouping == RowGrouping::None)
            return root_;
        const bool sameProcess = thread.pid && thread.pid == threads_[parent].pid;
        return sameProcess || options_.grouping == RowGrouping::ProcessTree ? parent : root_;
    }

    Node headingOver(const ThreadRow& thread) {
        const RowKey key = containerHeading(thread.host, thread.pidNamespace.value_or(0));
        const auto [found, isNew] = headingNodes_.try_emplace(key, static_cast<Node>(parents_.size()));
        if (isNew) {
            headings_.push_back(key);
            parents_.push_back(root_);
            children_.emplace_back();
            children_[root_].push_back(found->second);
        }
        return found->second;
    }

    /// Puts each shown thread under its nearest shown ancestor.
    void link() {
        std::vector<Node> nearestShown(root_ + 1, unset);
        nearestShown[root_] = root_;
        for (Node node = 0; node < root_; ++node) {
            if (isShown(threads_[node]))
                nearestShown[node] = node;
        }
        for (Node node = 0; node < root_; ++node) {
            if (nearestShown[node] != node)
                continue;
            Node top = groupParent(node);
            while (nearestShown[top] == unset)
                top = groupParent(top);
            Node parent = nearestShown[top];
            for (Node skipped = groupParent(node); skipped != top; skipped = groupParent(skipped))
                nearestShown[skipped] = parent;
            if (parent == root_ && options_.grouping == RowGrouping::Container)
                parent = headingOver(threads_[node]);
            parents_[node] = parent;
            children_[parent].push_back(node);
        }
    }

    /// A branch weighs as much as its busiest thread.
    void weigh() {
        weights_.resize(parents_.size());
        descendants_.resize(parents_.size());
        std::vector<Node> topDown = children_[root_];
        for (std::size_t done = 0; done < topDown.size(); ++done)
            std::ranges::copy(children_[topDown[done]], std::back_inserter(topDown));
        for (; !topDown.empty(); topDown.pop_back()) {
            const Node node = topDown.back();
            if (node < root_) {
                const bool inView = options_.order == RowOrder::ActivityInView && input_.activity;
                weights_[node] = std::max(weights_[node], inView ? activityOf(node) : threads_[node].cpuTime);
            }
            const Node parent = parents_[node];
            weights_[parent] = std::max(weights_[parent], weights_[node]);
            descendants_[parent] += descendants_[node] + 1;
        }
    }

    bool comesFirst(Node a, Node b) const {
        const bool byWeight = options_.order == RowOrder::CpuTime || options_.order == RowOrder::ActivityInView;
        if (byWeight || a > root_)
            return std::tuple(-weights_[a], callDepthOf(b), a) < std::tuple(-weights_[b], callDepthOf(a), b);
        const ThreadRow& x = threads_[a];
        const ThreadRow& y = threads_[b];
        if (options_.order == RowOrder::Birth)
            return std::tie(x.birth, x.tid, a) < std::tie(y.birth, y.tid, b);
        if (options_.order == RowOrder::Name) {
            if (const int order = strcasecmp(x.name.c_str(), y.name.c_str()); order != 0)
                return order < 0;
        }
        return std::tie(x.tid, a) < std::tie(y.tid, b);
    }

    std::uint32_t callDepthOf(Node node) const { return node < root_ ? threads_[node].callDepth : 0; }

    /// From a child of the root down to the thread of `row`. Empty if that is not shown.
    std::vector<Node> lineOf(RowKey row) const {
        std::vector<Node> line;
        if (const Node thread = raw(threadOf(row)); thread < root_ && parents_[thread] != unset) {
            for (Node node = thread; node != root_; node = parents_[node])
                line.push_back(node);
        }
        std::reverse(line.begin(), line.end());
        return line;
    }

    /// A row stays under its parent, so between branches it takes its branch along.
    void apply(const RowMove& move) {
        const std::vector<Node> moved = lineOf(move.row);
        const std::vector<Node> anchor = lineOf(move.anchor);
        const auto parting = std::mismatch(moved.begin(), moved.end(), anchor.begin(), anchor.end());
        if (parting.first == moved.end())
            return;
        std::vector<Node>& siblings = children_[parents_[*parting.first]];
        if (parting.second != anchor.end())
            moveBeside(siblings, *parting.first, *parting.second, move.below);
        else if (!anchor.empty())
            moveBeside(siblings, *parting.first, siblings.front(), false);
    }

    void listThread(Node thread, GraphRow row) {
        if (tree_.indexOfThread[thread] == ThreadTree::unlisted)
            tree_.indexOfThread[thread] = static_cast<std::uint32_t>(tree_.rows.size());
        tree_.rows.push_back(row);
        if (row.fold != Fold::Closed)
            listCalls(thread, row.depth + 1);
    }

    /// The deeper levels start folded, or one recursive program would push every other thread out of sight.
    void listCalls(Node thread, std::uint32_t indent) {
        constexpr std::uint32_t fewLevels = 4;
        const std::uint32_t all = callDepthOf(thread);
        const bool isOpen = options_.isOpen({RowKind::UserCalls, thread, 0}, false);
        for (std::uint32_t level = 0; level < (isOpen ? all : std::min(all, fewLevels)); ++level) {
            GraphRow row{{RowKind::UserCalls, thread, level}, indent};
            if (level == 0 && all > fewLevels) {
                row.descendants = all - fewLevels;
                row.fold = isOpen ? Fold::Open : Fold::Closed;
            }
            tree_.rows.push_back(row);
        }
    }

    void listPinned() {
        std::vector<ThreadId> top;
        std::transform(options_.pinned.begin(), options_.pinned.end(), std::back_inserter(top), threadOf);
        top.insert(top.end(), input_.gathered.begin(), input_.gathered.end());
        for (const ThreadId thread : top) {
            if (raw(thread) < root_ && tree_.indexOfThread[raw(thread)] == ThreadTree::unlisted)
                listThread(raw(thread), {RowKey::of(thread)});
        }
        tree_.pinned = tree_.rows.size();
    }

    RowKey keyOf(Node node) const { return node < root_ ? RowKey::of(ThreadId{node}) : headings_[node - root_ - 1]; }

    /// A crowd of threads that do next to nothing starts folded, so that it does not bury the busy ones after it.
    bool startsOpen(Node node) const {
        constexpr std::size_t crowd = 100;
        const auto isBusy = [this](Node child) { return weights_[child] * 20 >= weights_[root_]; };
        const std::vector<Node>& children = children_[node];
        return children.size() < crowd || input_.matching || std::any_of(children.begin(), children.end(), isBusy);
    }

    bool isOpen(Node node) const { return !query_.isEmpty() || options_.isOpen(keyOf(node), startsOpen(node)); }

    void listTree() {
        std::set<Node> opened;
        if (raw(input_.kept) < root_ && tree_.indexOfThread[raw(input_.kept)] == ThreadTree::unlisted) {
            for (const Node node : lineOf(RowKey::of(input_.kept))) {
                if (node != raw(input_.kept) && !isOpen(node)) {
                    opened.insert(node);
                    tree_.opened.push_back(keyOf(node));
                }
            }
        }
        std::vector<std::pair<Node, std::uint32_t>> waiting;
        const auto pushChildren = [&](Node parent, std::uint32_t depth) {
            std::transform(children_[parent].rbegin(), children_[parent].rend(), std::back_inserter(waiting),
                           [depth](Node child) { return std::pair(child, depth); });
        };
        pushChildren(root_, 0);
        while (!waiting.empty()) {
            const auto [node, depth] = waiting.back();
            waiting.pop_back();
            GraphRow row{keyOf(node), depth, descendants_[node] + callDepthOf(node), Fold::None, node > root_};
            if (row.descendants > 0)
                row.fold = isOpen(node) || opened.contains(node) ? Fold::Open : Fold::Closed;
            if (row.isHeading)
                tree_.rows.push_back(row);
            else
                listThread(node, row);
            if (row.fold == Fold::Open)
                pushChildren(node, depth + 1);
        }
    }

    const TreeInput& input_;
    const RowOptions& options_;
    const std::vector<ThreadRow>& threads_;
    NameQuery query_;
    Node root_;
    std::vector<Node> parents_;
    std::vector<std::vector<Node>> children_;
    std::vector<Duration> weights_;
    std::vector<std::uint32_t> descendants_;
    std::vector<RowKey> headings_;
    std::map<RowKey, Node> headingNodes_;
    ThreadTree tree_;
};

} // namespace

ThreadTree arrangeThreads(const TreeInput& input) {
    return Arranger(input).run();
}

} // namespace weft
