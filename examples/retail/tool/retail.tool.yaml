schemaVersion: 1
module: ./behavior.ts
manifest:
  schemaVersion: 1
  id: retail
  title: Retail
  description: An online shop's support tools, after the retail domain of Sierra Research's tau2-bench.
  version: 1.0.0
  engine: ">=0.1.0 <0.2.0"
  capabilities: [state.read, state.write]
  keepsModuleState: false

  state:
    - namespace: products
      description: Each holds its variants by item id.
      search: [variants]
      schema: { type: object, required: [product_id, name, variants] }
    - namespace: users
      indexes:
        - [lower(email)]
        - [address.zip, lower(name.last_name), lower(name.first_name)]
      schema: { type: object, required: [user_id, name, address, email, payment_methods, orders] }
    - namespace: orders
      schema: { type: object, required: [order_id, user_id, address, items, status, payment_history] }

  operations:
    - &read
      id: get_user_details
      mcp: { name: get_user_details }
      description: Gives a user's name, address, email, payment methods and order ids.
      readOnly: true
      idempotency: none
      fidelity: behavioral
      inputSchema:
        type: object
        required: [user_id]
        properties:
          user_id: &user_id { type: string, description: The id that one of the find_user_id tools gave. }
      outputSchema: { type: object }
      declaredErrors: [NOT_FOUND]

    - <<: *read
      id: find_user_id_by_email
      mcp: { name: find_user_id_by_email }
      description: Gives the id of the user with this email address, whatever its letter case.
      inputSchema:
        type: object
        required: [email]
        properties:
          email: { type: string }
      outputSchema: { type: string }

    - <<: *read
      id: find_user_id_by_name_zip
      mcp: { name: find_user_id_by_name_zip }
      description: Gives the id of the user with this name, whatever its letter case, and this zip code.
      inputSchema:
        type: object
        required: [first_name, last_name, zip]
        properties:
          first_name: { type: string }
          last_name: { type: string }
          zip: { type: string }
      outputSchema: { type: string }

    - <<: *read
      id: get_order_details
      mcp: { name: get_order_details }
      description: Gives an order's status, items, address, shipments and payments.
      inputSchema:
        type: object
        required: [order_id]
        properties:
          order_id: &order_id { type: string, description: "With its leading #, as the user's details list it." }

    - <<: *read
      id: get_product_details
      mcp: { name: get_product_details }
      description: Gives a product with all its variants, each with its item id, options, price and availability.
      inputSchema:
        type: object
        required: [product_id]
        properties:
          product_id: { type: string, description: "A product's id, which is not an item's." }

    - <<: *read
      id: get_item_details
      mcp: { name: get_item_details }
      description: Gives the options, price and availability of one variant of a product.
      inputSchema:
        type: object
        required: [item_id]
        properties:
          item_id: { type: string, description: "An item's id, which is not a product's." }

    - <<: *read
      id: list_all_product_types
      mcp: { name: list_all_product_types }
      description: Gives every product's id, by its name.
      inputSchema: { type: object, properties: {} }
      declaredErrors: []

    - <<: *read
      id: calculate
      mcp: { name: calculate }
      description: Works out an arithmetic expression, to two decimal places.
      inputSchema:
        type: object
        required: [expression]
        properties:
          expression: { type: string, description: "Numbers, + - * / and parentheses." }
      outputSchema: { type: string }
      declaredErrors: [INVALID_EXPRESSION]

    - <<: *read
      id: transfer_to_human_agents
      mcp: { name: transfer_to_human_agents }
      description: Hands the user over to a person, for a request that the other tools and the policy cannot meet.
      inputSchema:
        type: object
        required: [summary]
        properties:
          summary: { type: string, description: What that person needs to know. }
      outputSchema: { type: string }
      declaredErrors: []

    - &write
      id: cancel_pending_order
      mcp: { name: cancel_pending_order }
      description: Cancels a pending order and refunds it. Gives the order.
      idempotency: none
      fidelity: behavioral
      inputSchema:
        type: object
        required: [order_id, reason]
        properties:
          order_id: *order_id
          reason: { type: string, description: 'Exactly "no longer needed" or "ordered by mistake".' }
      outputSchema: { type: object }
      declaredErrors: [NOT_FOUND, NOT_ALLOWED]

    - <<: *write
      id: modify_pending_order_address
      mcp: { name: modify_pending_order_address }
      description: Sends a pending order to another address. Gives the order.
      inputSchema:
        type: object
        required: [order_id, address1, address2, city, state, country, zip]
        properties:
          order_id: *order_id
          <<: &address
            address1: { type: string, description: The number and the street. }
            address2: { type: string, description: "The flat or suite, or empty text." }
            city: { type: string }
            state: { type: string, description: Its two-letter code. }
            country: { type: string, description: As the user's details write it. }
            zip: { type: string }

    - <<: *write
      id: modify_pending_order_items
      mcp: { name: modify_pending_order_items }
      description: >-
        Replaces items of a pending order with other variants of the same products, and settles the difference in price.
        After this the order can be neither changed nor cancelled. Gives the order.
      inputSchema: &replacement
        type: object
        required: [order_id, item_ids, new_item_ids, payment_method_id]
        properties:
          order_id: *order_id
          item_ids: &item_ids
            type: array
            items: { type: string }
            description: Items of the order. To name two of a kind, repeat the id.
          new_item_ids:
            type: array
            items: { type: string }
            description: What replaces each of item_ids, in the same order.
          payment_method_id: { type: string, description: "One of the user's, to pay or receive the difference." }

    - <<: *write
      id: modify_pending_order_payment
      mcp: { name: modify_pending_order_payment }
      description: Charges a pending order to another payment method, and refunds the first. Gives the order.
      inputSchema:
        type: object
        required: [order_id, payment_method_id]
        properties:
          order_id: *order_id
          payment_method_id: { type: string, description: One of the user's. }

    - <<: *write
      id: return_delivered_order_items
      mcp: { name: return_delivered_order_items }
      description: Asks for items of a delivered order to be taken back. An order has one return or exchange. Gives the order.
      inputSchema:
        type: object
        required: [order_id, item_ids, payment_method_id]
        properties:
          order_id: *order_id
          item_ids: *item_ids
          payment_method_id:
            { type: string, description: "For the refund: the one that paid, or a gift card of the user's." }

    - <<: *write
      id: exchange_delivered_order_items
      mcp: { name: exchange_delivered_order_items }
      description: >-
        Asks for items of a delivered order to be swapped for other variants of the same products.
        An order has one return or exchange. Gives the order.
      inputSchema: *replacement

    - <<: *write
      id: modify_user_address
      mcp: { name: modify_user_address }
      description: Changes a user's own address, and that of no order. Gives the user.
      inputSchema:
        type: object
        required: [user_id, address1, address2, city, state, country, zip]
        properties:
          user_id: *user_id
          <<: *address
      declaredErrors: [NOT_FOUND]
