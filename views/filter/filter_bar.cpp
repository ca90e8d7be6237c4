#include "views/filter/filter_bar.hpp"

#include "views/common/dialogs.hpp"
#include "views/common/html.hpp"
#include "views/common/icons.hpp"
#include "views/common/text.hpp"
#include "views/filter/filter_edit.hpp"
#include "views/model/library.hpp"
#include "views/model/trace_model.hpp"

#include <QBoxLayout>
#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace weft {

namespace {

QString doubtsText(const EventFilter& filter) {
    QStringList sentences;
    for (const FilterDoubt& doubt : filter.doubts())
        sentences << displayText(doubt.message);
    return sentences.join(' ');
}

} // namespace

FilterBar::FilterBar(TraceModel& model) : model_(model), edit_(new FilterEdit(model)), outcome_(new QLabel) {
    auto* button = new QToolButton;
    button->setObjectName("filter-menu");
    button->setIcon(icon("filter"));
    button->setIconSize({18, 18});
    button->setAutoRaise(true);
    button->setToolTip("Saved and recent filters");
    connect(button, &QToolButton::clicked, this, [this, button] {
        QMenu* menu = popupMenu(*this);
        fillMenu(*menu);
        menu->popup(button->mapToGlobal(button->rect().bottomLeft()));
    });
    outcome_->setObjectName("filter-outcome");
    outcome_->setTextFormat(Qt::RichText);
    outcome_->setMinimumWidth(1);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(4);
    layout->addWidget(button);
    layout->addWidget(edit_, 1);
    layout->addWidget(outcome_);
    connect(edit_, &FilterEdit::errorChanged, this, &FilterBar::showOutcome);
    connect(&model.filter(), &EventFilter::matchesChanged, this, &FilterBar::showOutcome);
    // The bar has room for a few words only, and the status bar for the remedy too.
    connect(&model.filter(), &EventFilter::doubted, this,
            [this] { Q_EMIT model_.notice(doubtsText(model_.filter())); });
}

void FilterBar::edit() {
    edit_->setFocus();
    edit_->selectAll();
}

void FilterBar::resizeEvent(QResizeEvent*) {
    showOutcome();
}

void FilterBar::showOutcome() {
    const DetailsPage style(palette());
    const EventFilter& filter = model_.filter();
    QString text;
    outcome_->setToolTip({});
    const auto warning = [&](const QString& message) {
        outcome_->setToolTip(plainTooltip(message));
        return style.warning(fontMetrics().elidedText(message, Qt::ElideRight, width() * 2 / 5).toHtmlEscaped());
    };
    if (edit_->error()) {
        text = warning(displayText(edit_->error()->what()));
    } else if (edit_->text().toStdString() != filter.filter().text()) {
        text = style.dim("Enter applies it");
    } else if (filter.search()) {
        text = countText(filter.progress().matches, "match", "matches");
        if (filter.isSearching())
            text += style.dim(QString(" in %1%").arg(static_cast<int>(filter.progress().progress * 100)));
        if (!filter.doubts().empty())
            text += " · " + warning(doubtsText(filter));
    }
    outcome_->setText(text);
}

void FilterBar::fillMenu(QMenu& menu) {
    constexpr std::size_t mostRecent = 12;
    const UserLibrary::Content& content = Library::instance().content();
    const auto offer = [this, &menu](const QIcon& picture, const std::string& title, const std::string& filter) {
        menu.addAction(picture, menuText(displayText(title)), this, [this, filter] {
            edit_->setText(QString::fromStdString(filter));
            Q_EMIT edit_->returnPressed();
        });
    };
    menu.addAction("Save This Filter…", this, &FilterBar::askToSave)->setEnabled(model_.filter().search() != nullptr);
    QMenu* removals = menu.addMenu("Remove Saved Filter");
    removals->setEnabled(!content.savedFilters.empty());
    menu.addSeparator();
    for (const auto& [name, filter] : content.savedFilters) {
        offer(icon("saved"), name, filter);
        removals->addAction(menuText(displayText(name)), this, [removed = name] {
            Library::instance().change([&](UserLibrary& library) { library.removeFilter(removed); });
        });
    }
    menu.addSeparator();
    for (std::size_t i = 0; i < std::min(content.filterHistory.size(), mostRecent); ++i)
        offer(icon("clock"), content.filterHistory[i], content.filterHistory[i]);
}

void FilterBar::askToSave() {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Save Filter");
    dialog->setLabelText("Name:");
    connect(dialog, &QInputDialog::textValueSelected, this,
            [filter = model_.filter().filter().text()](const QString& typed) {
                const std::string name = typed.trimmed().toStdString();
                Library::instance().change(
                    [&](UserLibrary& library) { library.saveFilter(name.empty() ? filter : name, filter); });
            });
    dialog->open();
}

} // namespace weft
