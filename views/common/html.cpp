#include "views/common/html.hpp"

namespace weft {

namespace {

// A page has dozens of these and of captions, so they do with as little CSS as they can: it is slow to apply.
QString coloured(const QColor& colour, const QString& html) {
    return "<font color='" + colour.name() + "'>" + html + "</font>";
}

} // namespace

void DetailsPage::heading(const QString& html) {
    rows_ +=
        QString("<tr><td colspan=2 style='padding-top:%1px; padding-bottom:2px'><b>").arg(rows_.isEmpty() ? 0 : 10) +
        html + "</b></td></tr>";
}

void DetailsPage::row(const QString& caption, const QString& html) {
    rows_ += "<tr><td style='white-space:pre'>" + dim(caption.toHtmlEscaped() + "   ") + "</td><td width=100%>" + html +
             "</td></tr>";
}

void DetailsPage::line(const QString& html) {
    rows_ += "<tr><td colspan=2>" + html + "</td></tr>";
}

QString DetailsPage::dim(const QString& html) const {
    return coloured(theme_.dimText, html);
}

QString DetailsPage::warning(const QString& html) const {
    return coloured(theme_.error, html);
}

QString DetailsPage::swatch(const QColor& colour) const {
    return coloured(colour, "■&nbsp;");
}

QString DetailsPage::html() const {
    return "<table cellspacing=0 cellpadding=1>" + rows_ + "</table>";
}

QString DetailsPage::compactHtml() const {
    return html().replace("<td width=100%>", "<td>");
}

QString link(const QString& target, const QString& html) {
    return "<a style='text-decoration:none' href=\"" + target.toHtmlEscaped() + "\">" + html + "</a>";
}

} // namespace weft
