<%- for table in tables %>

  function <{ table.result }>(input <{ table.index }>);
    case (<{ table.index.name }>)
<%- for (indices, value) in table.rows %>
      <{ indices }>: <{ table.result.name }> = <{ value }>;
<%- endfor %>
      default: <{ table.result.name }> = <{ table.default }>;
    endcase
  endfunction
<%- endfor %>
