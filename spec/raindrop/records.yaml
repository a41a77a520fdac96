# Both are views that the extension makes. Accounts on one feed share its entries, and not their marks.
records:
  subscription:
    label: { zh: 订阅 }
    table: subscription_view
    key: subscriptionId
    ownerField: account
    fields:
      feedId: { type: string, summary: true }
      title: { type: string, clip: 512, summary: true }
      unreadCount: { type: integer, summary: true }
      subscribedAt: { type: string, format: date-time }

  entry:
    label: { zh: 文章 }
    table: entry_view
    key: entryId
    ownerField: account
    fields:
      feedId: { type: string, maxLength: 255, summary: true }
      title: { type: string, clip: 512, summary: true, searchable: true }
      summary: { type: string, clip: 2048, summary: true, searchable: true }
      content: { type: string, clip: 32768, searchable: true }
      url: { type: string, nullable: true, summary: true }
      author: { type: string, nullable: true, clip: 512 }
      publishedAt: { type: string, format: date-time, summary: true }
      isRead: { type: boolean, summary: true }
      isStarred: { type: boolean, summary: true }
