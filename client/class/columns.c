#include "class/columns.h"

#include "class/people.h"

#include <string.h>

/* Headers in lower case, without spaces and signs. */
static const char *const HEADERS[ROLES] = {
    [NUMBER] =
        " id studentid studentnumber studentno idnumber identifier userid sisuserid canvasuserid "
        "rosteridentifier matrikelnummer matricule matrícula идентификатор "
        "индивидуальныйномер ",
    [LOGIN] = " login username user loginid sisloginid netid account benutzername anmeldename "
              "identifiant usuario логин ",
    [GITHUB] = " github githubusername githublogin ",
    [EMAIL] = " email emailaddress mail emailadresse courriel adressedecourriel correo "
              "direccióndecorreo почта адресэлектроннойпочты ",
    [FULL] = " name fullname student studentname displayname vollständigername nom nomcomplet "
             "nombre nombrecompleto фио полноеимя студент ",
    [GIVEN] = " firstname givenname first forename vorname prénom имя ",
    [FAMILY] = " lastname surname familyname last nachname nomdefamille apellido "
               "apellidos фамилия ",
    [GROUP] = " group groupname team teamname gruppe groupe équipe grupo equipo группа команда ",
};

Role columns_role_of(const char *title)
{
    g_autofree char *squashed = people_squash(title);
    g_autofree char *needle = g_strconcat(" ", squashed, " ", NULL);
    Role role = 0;
    while (role < ROLES && !strstr(HEADERS[role], needle))
        role++;
    return role;
}

int columns_with_role(const Row *header, Role role)
{
    for (int column = 0; column < row_width(header); column++)
        if (columns_role_of(row_text(header, column)) == role)
            return column;
    return -1;
}

int columns_titled(const Row *header, const char *title)
{
    for (int column = 0; column < row_width(header); column++)
        if (g_ascii_strcasecmp(row_text(header, column), title) == 0)
            return column;
    return -1;
}
