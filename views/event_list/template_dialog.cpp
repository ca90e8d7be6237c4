#include "views/event_list/template_dialog.hpp"

#include "core/wording/display_template.hpp"
#include "views/common/dialogs.hpp"
#include "views/common/html.hpp"
#include "views/common/text.hpp"
#include "views/model/library.hpp"

#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

namespace weft {

namespace {

QLabel* richLabel(const QString& html) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::RichText);
    label->setWordWrap(true);
    label->setText(html);
    return label;
}

} // namespace

void editTemplate(QWidget& parent, const EventRecord& example) {
    auto* dialog = new FormDialog(parent, "Display Template");
    auto* pattern = new QLineEdit;
    std::vector<std::string> fields;
    QStringList links;
    for (const FieldRecord& field : example.fields) {
        links << link(QString::number(fields.size()), '{' + htmlText(field.name) + '}');
        fields.push_back(field.name);
    }
    QLabel* choices = richLabel(links.join(' '));
    QLabel* preview = richLabel({});
    const DetailsPage style(parent.palette());
    dialog->form().addRow("Event:", richLabel(htmlText(example.name)));
    dialog->form().addRow("Template:", pattern);
    dialog->form().addRow("Fields:", choices);
    dialog->form().addRow("Preview:", preview);
    dialog->form().addRow("",
                          richLabel(style.dim("{field:x} is hexadecimal, {field:d} decimal. Empty lists all fields.")));

    QObject::connect(choices, &QLabel::linkActivated, pattern, [pattern, fields](const QString& index) {
        pattern->insert('{' + QString::fromStdString(fields[index.toUInt()]) + '}');
        pattern->setFocus();
    });
    QObject::connect(pattern, &QLineEdit::textChanged, dialog, [=](const QString& text) {
        const std::string problem = templateProblem(text.toStdString(), fields);
        preview->setText(problem.empty() ? htmlText(applyTemplate(text.toStdString(), example))
                                         : style.warning(htmlText(problem)));
        dialog->allowSaving(problem.empty());
    });
    QObject::connect(dialog, &QDialog::accepted, pattern, [pattern, name = example.name] {
        Library::instance().change(
            [&](UserLibrary& library) { library.setTemplate(name, pattern->text().trimmed().toStdString()); });
    });
    if (const std::string* saved = Library::instance().templateFor(example.name))
        pattern->setText(QString::fromStdString(*saved));
    pattern->setFocus();
    dialog->open();
}

} // namespace weft
