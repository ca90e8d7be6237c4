#pragma once

#include "views/common/theme.hpp"

#include <QString>

namespace weft {

/// Builds a page of headings and captioned values. Captions are plain text; all else is markup, escaped by the caller.
class DetailsPage {
public:
    explicit DetailsPage(const QPalette& palette) : theme_(palette) {}

    void heading(const QString& html);
    void row(const QString& caption, const QString& html);
    /// Text across both columns.
    void line(const QString& html);

    QString dim(const QString& html) const;
    QString warning(const QString& html) const;
    QString swatch(const QColor& colour) const;
    /// What stands for a value that the trace does not tell.
    QString unknown() const { return dim("unknown"); }
    const Theme& theme() const { return theme_; }

    /// Fills the width that it is given.
    QString html() const;
    /// As narrow as it can be, for tooltips.
    QString compactHtml() const;

private:
    Theme theme_;
    QString rows_;
};

QString link(const QString& target, const QString& html);

} // namespace weft
