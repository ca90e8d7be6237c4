#include "views/filter/filter_edit.hpp"

#include "views/common/text.hpp"
#include "views/common/theme.hpp"
#include "views/model/library.hpp"
#include "views/model/trace_model.hpp"

#include <QCompleter>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStandardItemModel>
#include <QTreeView>

namespace weft {

FilterEdit::FilterEdit(TraceModel& model)
    : model_(model), choices_(new QStandardItemModel(0, 2, this)), completer_(new QCompleter(choices_, this)) {
    setAccessibleName("Filter");
    setPlaceholderText("Filter events, as in  comm == gzip && fields.ret < 0  (/)");
    setClearButtonEnabled(true);

    auto* popup = new QTreeView;
    completer_->setWidget(this);
    completer_->setPopup(popup);
    completer_->setMaxVisibleItems(12);
    popup->setHeaderHidden(true);
    popup->setRootIsDecorated(false);
    popup->setUniformRowHeights(true);
    popup->header()->setSectionResizeMode(QHeaderView::Stretch);
    connect(completer_, qOverload<const QModelIndex&>(&QCompleter::activated), this,
            [this](const QModelIndex& index) { complete(index.row()); });

    connect(this, &QLineEdit::textChanged, this, &FilterEdit::check);
    connect(this, &QLineEdit::textEdited, this, [this] {
        if (text().isEmpty())
            model_.filter().set({});
        offerCompletions(false);
    });
    connect(this, &QLineEdit::returnPressed, this, [this, popup] {
        if (!popup->isVisible() || !popup->currentIndex().isValid())
            apply();
    });
    const auto showFilter = [this] { setText(QString::fromStdString(model_.filter().filter().text())); };
    connect(&model.filter(), &EventFilter::changed, this, showFilter);
    connect(&model.filter(), &EventFilter::doubted, this, qOverload<>(&QWidget::update));
    connect(this, &EntryField::escaped, this, [this, popup, showFilter] {
        if (popup->isVisible()) {
            popup->hide();
            return;
        }
        showFilter();
        Q_EMIT model_.viewRequested("timeline");
    });
}

void FilterEdit::check() {
    error_.reset();
    try {
        Filter::parse(text().toStdString());
    } catch (const FilterError& error) {
        error_ = error;
    }
    Q_EMIT errorChanged();
}

void FilterEdit::apply() {
    completer_->popup()->hide();
    if (error_) {
        setCursorPosition(indexOfByte(error_->place.offset));
        Q_EMIT model_.notice(weft::displayText(error_->what()));
        return;
    }
    const Filter filter = Filter::parse(text().toStdString());
    model_.filter().set(filter);
    if (!filter.matchesAll())
        Library::instance().change([&](UserLibrary& library) { library.addToHistory(filter.text()); });
    Q_EMIT model_.viewRequested("events");
}

int FilterEdit::indexOfByte(std::size_t offset) const {
    return static_cast<int>(QString::fromUtf8(text().toUtf8().left(static_cast<qsizetype>(offset))).size());
}

void FilterEdit::offerCompletions(bool wereAskedFor) {
    constexpr std::size_t mostChoices = 200;
    const std::string typed = text().toStdString();
    completions_ = completeFilter(typed, text().left(cursorPosition()).toStdString().size(), model_.summary());
    std::vector<Completion>& choices = completions_.choices;
    choices.resize(std::min(choices.size(), mostChoices));
    const bool isComplete =
        choices.size() == 1 && choices[0].text == typed.substr(completions_.place.offset, completions_.place.length);
    if (choices.empty() || isComplete || (typed.empty() && !wereAskedFor)) {
        completer_->popup()->hide();
        return;
    }
    choices_->setRowCount(0);
    const Theme theme(palette());
    for (const Completion& choice : choices) {
        auto* hint = new QStandardItem(weft::displayText(choice.hint));
        hint->setForeground(theme.dimText);
        choices_->appendRow({new QStandardItem(weft::displayText(choice.text)), hint});
    }
    completer_->complete({0, 0, 72 * fontMetrics().averageCharWidth(), height()});
    completer_->popup()->setCurrentIndex({});
}

void FilterEdit::complete(int choice) {
    completer_->popup()->hide();
    if (choice < 0 || choice >= std::ssize(completions_.choices))
        return;
    const int from = indexOfByte(completions_.place.offset);
    const int to = indexOfByte(completions_.place.offset + completions_.place.length);
    const QString word = QString::fromStdString(completions_.choices[choice].text);
    setSelection(from, to - from);
    // The completer hides its list after this, so the choices for the next word come a moment later.
    insert(word.endsWith('.') || to < text().size() ? word : word + ' ');
    QTimer::singleShot(0, this, [this] { offerCompletions(false); });
}

bool FilterEdit::event(QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const QAbstractItemView* popup = key != 0 ? completer_->popup() : nullptr;
    if (key == Qt::Key_Tab && popup->isVisible())
        complete(std::max(0, popup->currentIndex().row()));
    else if (key == Qt::Key_Down && !popup->isVisible())
        offerCompletions(true);
    else
        return EntryField::event(event);
    return true;
}

void FilterEdit::paintEvent(QPaintEvent* event) {
    EntryField::paintEvent(event);
    QPainter painter(this);
    const QColor colour = Theme(palette()).error;
    const auto underline = [&](TextPlace place) {
        const auto widthUpTo = [this](int index) { return fontMetrics().horizontalAdvance(text().left(index)); };
        const int start = cursorRect().center().x() + 1 - widthUpTo(cursorPosition());
        const int left = start + widthUpTo(indexOfByte(place.offset));
        const int right = start + widthUpTo(indexOfByte(place.offset + place.length));
        painter.fillRect(left, height() - 5, std::max(right - left, fontMetrics().averageCharWidth()), 2, colour);
    };
    if (error_) {
        painter.fillRect(rect().adjusted(1, 1, -1, -1), withAlpha(colour, 28));
        underline(error_->place);
    } else if (text().toStdString() == model_.filter().filter().text()) {
        for (const FilterDoubt& doubt : model_.filter().doubts())
            underline(doubt.place);
    }
}

} // namespace weft
